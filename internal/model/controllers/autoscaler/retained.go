package autoscaler

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// This file has Karmada's two helpers for autoscalers inside members. Both are off by default.

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

var (
	addRetainLabel    = []byte(`{"metadata":{"labels":{"` + retainLabel + `":"true"}}}`)
	removeRetainLabel = []byte(`{"metadata":{"labels":{"` + retainLabel + `":null}}}`)
)

func retainsReplicas(t *api.Template) bool {
	return t.Kind == "Deployment" && t.Labels[retainLabel] == "true"
}

// startMarker starts hpaScaleTargetMarker, which labels the target of each propagated autoscaler.
func startMarker(p *plane.Plane) {
	var wanted []bool
	worker := p.Manager.NewWorker(p.AsyncWorker(machinery.Config{
		Name: "hpa-scale-target-marker", Space: &p.TemplateNames, Workers: 1, Retry: p.Karmada.Manager.Retry,
		Reconcile: func(pass *machinery.Pass, id object.ID) machinery.Result {
			return machinery.Outcome(mark(p, pass, id, wanted[id]))
		},
	}))
	ask := func(target api.Ref, labelled bool) {
		if id, ok := p.TemplateNames.Find(target); ok {
			*machinery.Slot(&wanted, id) = labelled
			worker.Add(id)
		}
	}
	p.Manager.Templates.On(func(old, updated *object.Template) {
		before, after := localSpec(old), localSpec(updated)
		if before != nil && (after == nil || after.Target != before.Target) {
			ask(before.Target, false)
		}
		if after != nil && updated.Claim.Held() {
			ask(after.Target, true)
		}
		// A real autoscaler's status keeps changing, so a target that comes later is soon labelled too.
		if old == nil && machinery.At(wanted, updated.ID) {
			worker.Add(updated.ID)
		}
	})
}

func mark(p *plane.Plane, pass *machinery.Pass, id object.ID, labelled bool) error {
	if err := pass.Request(&p.Latency.TemplateRead); err != nil {
		return err
	}
	if t := p.Templates.Get(id); t == nil || (t.Spec.Labels[retainLabel] == "true") == labelled {
		return nil
	}
	if err := pass.Request(&p.Latency.TemplateWrite); err != nil {
		return err
	}
	live, patch := p.Live(p.TemplateNames.Ref(id)), removeRetainLabel
	if live == nil {
		return nil
	}
	if labelled {
		patch = addRetainLabel
	}
	marked, err := p.World.Editor.Merge(live, patch)
	if err != nil {
		return err
	}
	return p.Put(marked)
}

// startSyncer starts deploymentReplicasSyncer, which copies the members' total back into a labelled Deployment.
func startSyncer(p *plane.Plane) {
	worker := p.Controller("deployment-replicas-syncer", &p.TemplateNames, 1, func(pass *machinery.Pass, id object.ID) machinery.Result {
		t, b := p.Manager.Templates.Get(id), p.Manager.Bindings.Get(id)
		if t == nil || b == nil || !b.Divided() || t.Replicas == t.Status.Replicas {
			return machinery.Result{}
		}
		if !statusCollected(t, b) {
			return machinery.Idle(time.Second)
		}
		event := object.WorkloadEvent(trace.Autoscaled, id, "that is what the members' own autoscalers run in all")
		return machinery.Outcome(writeScale(p, pass, t, t.Status.Replicas, event))
	})
	p.Manager.Templates.On(func(old, updated *object.Template) {
		if old != nil && updated != nil && retainsReplicas(updated.Spec) &&
			(!retainsReplicas(old.Spec) || old.Replicas != updated.Replicas || old.Status.Replicas != updated.Status.Replicas) {
			worker.Add(updated.ID)
		}
		worker.Rouse(machinery.IDOf(old, updated))
	})
	p.Manager.Bindings.On(func(old, updated *object.Binding) { worker.Rouse(machinery.IDOf(old, updated)) })
}

// statusCollected reports whether the template's status covers every cluster of its present schedule.
func statusCollected(t *object.Template, b *object.Binding) bool {
	var sum int32
	for _, entry := range b.Entries {
		if entry.Replicas <= 0 {
			return false
		}
		sum += entry.Replicas
	}
	scheduled := b.Replicas == t.Replicas && b.ObservedGeneration == b.Generation
	return scheduled && len(b.Entries) == len(b.Clusters) && sum == t.Status.Replicas
}
