// Package gitops has the tools that write a set of objects to the control plane: kubectl, Argo CD, Flux and Helm.
// None of them is atomic, and each has its own order and its own idea of what may be sent at once.
//
// Upstream: vendor/k8s.io/kubectl/pkg/cmd/apply/{apply,patcher,prune}.go
// Upstream: argoproj/argo-cd@3.6 gitops-engine/pkg/sync/{sync_context,sync_tasks,sync_phase,syncwaves/waves}.go
// Upstream: argoproj/argo-cd@3.6 gitops-engine/pkg/health/health_{deployment,replicaset,statefulset,daemonset,job,pod}.go
// Upstream: argoproj/argo-cd@3.6 controller/appcontroller.go
// Upstream: fluxcd/kustomize-controller@1.9 internal/controller/kustomization_controller.go
// Upstream: fluxcd/pkg@2026-07 ssa/{manager_apply,manager_delete,sort}.go
// Upstream: helm/helm@3.21 pkg/{kube/client,releaseutil/kind_sorter}.go
package gitops

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/warn"
)

// The tools, by their names in a scenario.
const (
	kubectl = "kubectl"
	argoCD  = "argocd"
	flux    = "flux"
	helm    = "helm"
)

// Tools plays the apply steps of one run.
type Tools struct {
	plane     *plane.Plane
	processes []*machinery.Process
	apps      []*app
	// applied is what was last applied under each name, and owners the app that did so.
	applied map[api.Ref]api.Object
	owners  map[api.Ref]*app

	watching bool
	// changed fires on every write that a waiting sync may care about.
	changed machinery.Signal
	// argoApplies counts Argo CD's applies that are under way, over all applications.
	argoApplies int
	argoRoom    machinery.Signal
}

// New starts no tool until one is used.
func New(p *plane.Plane) *Tools { return &Tools{plane: p} }

// Apply begins to send the objects and returns at once. The occasion is unique in the run.
// It calls returned when the user could go on: once kubectl has ended, and at once with a tool that works on its own.
func (t *Tools) Apply(action api.Apply, occasion string, returned func()) {
	if t.applied == nil {
		t.applied, t.owners = make(map[api.Ref]api.Object, len(t.plane.World.Objects)), map[api.Ref]*app{}
		for _, o := range t.plane.World.Objects {
			t.applied[o.Metadata().Ref] = o
		}
	}
	switch action.Tool {
	case argoCD, flux, helm:
		t.appOf(&action).submit(&action, occasion)
		returned()
	default:
		t.process(kubectl).Go(kubectl, occasion, func(pass *machinery.Pass) {
			s := &session{Tools: t, Apply: &action, tool: kubectl, name: occasion}
			for _, o := range action.Objects {
				s.pause(pass)
				s.write(pass, o)
			}
			if action.Prune {
				s.pruneOwned(pass)
			}
			returned()
		})
	}
}

// End warns of the syncs that are still waiting when the run ends.
func (t *Tools) End() {
	for _, a := range t.apps {
		if a.awaited == "" {
			continue
		}
		message := "when the run ended Argo CD was still waiting for " + a.awaited + ", and had not applied the later waves"
		if a.next != nil {
			message += " or the next revision"
		}
		t.plane.Warn(warn.SyncStuck, message+"; a workload gets healthy only if its policy "+
			"is in the same wave or an earlier one, and all its clusters report")
	}
}

func (t *Tools) process(tool string) *machinery.Process {
	if i := slices.IndexFunc(t.processes, func(p *machinery.Process) bool { return p.Name == tool }); i >= 0 {
		return t.processes[i]
	}
	var limit api.RateLimit
	if tool == argoCD {
		limit = argoRateLimit
	}
	process := t.plane.NewProcess(tool, limit).Process
	process.Client.Link = &t.plane.Link
	t.processes = append(t.processes, process)
	return process
}

// watch follows the control plane for the tools that wait for health or undo drift.
func (t *Tools) watch() {
	if t.watching {
		return
	}
	t.watching = true
	p := t.plane
	p.Templates.Observe(func(old, updated *object.Template) {
		t.changed.Fire()
		if old == nil || updated == nil || old.Spec != updated.Spec || old.Replicas != updated.Replicas {
			t.edited(p.TemplateNames.Ref(machinery.IDOf(old, updated)))
		}
	})
	p.Copies.Observe(func(_, updated *object.Copy) {
		if updated != nil && updated.Status.Finished {
			t.changed.Fire()
		}
	})
	p.ObserveSettings(func(ref api.Ref) {
		t.changed.Fire()
		t.edited(ref)
	})
}

func (t *Tools) edited(ref api.Ref) {
	if a := t.owners[ref]; a != nil && a.heals() {
		a.noteEdit()
	}
}

func (t *Tools) isGone(o api.Object) bool { return t.plane.Live(o.Metadata().Ref) == nil }
