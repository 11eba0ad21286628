package autoscaler

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// This file has Karmada's two helpers for autoscalers inside members. Both are off by default.

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

var (
	addRetainLabel    = []byte(`{"metadata":{"labels":{"` + retainLabel + `":"true"}}}`)
	removeRetainLabel = []byte(`{"metadata":{"labels":{"` + retainLabel + `":null}}}`)
)

// marker is hpaScaleTargetMarker, which labels the target of each propagated autoscaler.
type marker struct {
	*control.Context
	templates control.Client[*object.Template]
	server    control.Server
	// wanted says, by template, whether it is to have the label.
	wanted []bool
}

func startMarker(p *control.Process) control.Controller {
	m := &marker{Context: p.Context, templates: control.ClientOf[*object.Template](p), server: p.Server}
	worker := p.NewWorker(p.AsyncWorker(machinery.Config{
		Name: "hpa-scale-target-marker", Space: &p.TemplateNames, Workers: 1, Retry: p.Karmada.Manager.Retry, Restores: true,
		Reconcile: func(pass *machinery.Pass, id object.ID) machinery.Result {
			return machinery.Outcome(m.mark(pass, id, m.wanted[id]))
		},
	}))
	p.OnStart(func() { clear(m.wanted) })
	ask := func(target api.Ref, labelled bool) {
		if id, ok := p.TemplateNames.Find(target); ok {
			*machinery.Slot(&m.wanted, id) = labelled
			worker.Add(id)
		}
	}
	m.templates.On(func(old, updated *object.Template) {
		before, after := localSpec(old), localSpec(updated)
		if before != nil && (after == nil || after.Target != before.Target) {
			ask(before.Target, false)
		}
		if after != nil && updated.Claim.Held() {
			ask(after.Target, true)
		}
		// A real autoscaler's status keeps changing, so a target that comes later is soon labelled too.
		if old == nil && machinery.At(m.wanted, updated.ID) {
			worker.Add(updated.ID)
		}
	})
	return m
}

// Upstream: addHPALabelToScaleRef, deleteHPALabelFromScaleRef
func (m *marker) mark(pass *machinery.Pass, id object.ID, labelled bool) error {
	t, err := m.templates.Read(pass, &m.Latency.TemplateRead, id)
	if t == nil || (t.Spec.Labels[retainLabel] == "true") == labelled {
		return err
	}
	if err := pass.Request(&m.Latency.TemplateWrite); err != nil {
		return err
	}
	live, patch := m.server.Live(m.TemplateNames.Ref(id)), removeRetainLabel
	if live == nil {
		return nil
	}
	if labelled {
		patch = addRetainLabel
	}
	marked, err := m.Editor.Merge(live, patch)
	if err != nil {
		return err
	}
	return m.server.Put(marked)
}

// syncer is deploymentReplicasSyncer, which copies the members' total back into a labelled Deployment.
type syncer struct {
	*control.Context
	templates control.Client[*object.Template]
	bindings  *machinery.Cache[*object.Binding]
}

func startSyncer(p *control.Process) control.Controller {
	s := &syncer{p.Context, control.ClientOf[*object.Template](p), control.CacheOf[*object.Binding](p)}
	worker := p.NewController(machinery.Config{
		Name: "deployment-replicas-syncer", Space: &p.TemplateNames, Workers: 1, Reconcile: s.Reconcile,
	})
	s.templates.On(func(old, updated *object.Template) {
		if old != nil && updated != nil && interpreter.RetainsReplicas(updated.Spec) &&
			(!interpreter.RetainsReplicas(old.Spec) || old.Replicas != updated.Replicas || old.Status.Replicas != updated.Status.Replicas) {
			worker.Add(updated.ID)
		}
		worker.Rouse(machinery.IDOf(old, updated))
	})
	s.bindings.On(func(old, updated *object.Binding) { worker.Rouse(machinery.IDOf(old, updated)) })
	return s
}

func (s *syncer) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	t, b := s.templates.Get(id), s.bindings.Get(id)
	if t == nil || b == nil || !b.Divided() || t.Replicas == t.Status.Replicas {
		return machinery.Result{}
	}
	if !isDeploymentStatusCollected(t, b) {
		return machinery.Idle(time.Second)
	}
	event := object.WorkloadEvent(trace.Autoscaled, id, "that is what the members' own autoscalers run in all")
	return machinery.Outcome(writeScale(s.Context, s.templates.Remote, pass, t, t.Status.Replicas, event))
}

// isDeploymentStatusCollected reports whether the template's status covers every cluster of its present schedule.
func isDeploymentStatusCollected(t *object.Template, b *object.Binding) bool {
	var sum int32
	for _, entry := range b.AggregatedStatus {
		if entry.Replicas <= 0 {
			return false
		}
		sum += entry.Replicas
	}
	scheduled := b.Replicas == t.Replicas && b.ObservedGeneration == b.Generation
	return scheduled && len(b.AggregatedStatus) == len(b.Clusters) && sum == t.Status.Replicas
}
