// Package gitops has the tools that write a set of objects to the control plane: kubectl, Argo CD, Flux and Helm.
// None of them is atomic, and each has its own order and its own idea of what may be sent at once.
//
// Simplified in Argo CD: there is no limit of 10 syncs at once, no first dry run and no deleting of an application. These are
// left out too, with a warning where they matter: the finalizer that keeps a running hook from deletion, a CronJob that turns
// Degraded after a failed run, PrunePropagationPolicy=orphan, FailOnSharedResource=true and ClientSideApplyMigration=false.
//
// Simplified in Flux: there are no health checks, and no dependsOn.
//
// Simplified in Helm: left out are --wait, --atomic, rollbacks, uninstalling, and Helm 4 with its server-side apply and its
// ranks.
//
// Upstream: kubernetes/kubectl@0.35.7 pkg/cmd/apply/{apply,patcher,prune}.go pkg/util/prune/prune.go
// Upstream: argoproj/argo-cd@3.5.1 gitops-engine/pkg/sync/{sync_context,sync_task,sync_tasks,sync_phase}.go
// Upstream: argoproj/argo-cd@3.5.1 gitops-engine/pkg/{sync/hook,sync/syncwaves,health,utils/kube/resource_ops.go}
// Upstream: argoproj/argo-cd@3.5.1 controller/{appcontroller,sync,state}.go resource_customizations
// Upstream: fluxcd/kustomize-controller@1.9.4 internal/controller/kustomization_controller.go
// Upstream: fluxcd/pkg@ssa/v0.76.1 ssa/{manager_apply,manager_delete,patch,sort,errors/immutable}.go
// Upstream: helm/helm@3.21.4 pkg/action/{install,upgrade,hooks,validate}.go pkg/kube/client.go
// Upstream: helm/helm@3.21.4 pkg/releaseutil/{kind_sorter,manifest_sorter}.go
package gitops

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
)

// The tools, by their names in a scenario.
const (
	kubectl = "kubectl"
	argoCD  = "argocd"
	flux    = "flux"
	helm    = "helm"
)

// Names has the tools' names in prose.
var Names = map[string]string{kubectl: "kubectl", argoCD: "Argo CD", flux: "Flux", helm: "Helm"}

// Tools plays the apply steps of one run.
type Tools struct {
	plane *plane.Plane
	// interpreter knows of which kinds Karmada gathers a status.
	interpreter *interpreter.Interpreter
	processes   []*machinery.Process
	apps        []*app
	// applied is what was last applied under each name, and owners the app that did so.
	applied map[api.Ref]api.Object
	owners  map[api.Ref]*app
	// patchedCounts holds the replica counts that kubectl patch has set.
	patchedCounts map[api.Ref]int32

	watching bool
	// changed fires on every write that a waiting sync may care about.
	changed machinery.Signal
	waits   []*wait
	// deleted holds each template as it last was, for a sync that looks only after its time to live has run out.
	deleted map[api.Ref]*object.Template
	// argoApplies counts Argo CD's applies that are under way, over all applications.
	argoApplies int
	argoRoom    machinery.Signal
}

// New starts no tool until one is used.
func New(p *plane.Plane) *Tools {
	return &Tools{plane: p, interpreter: interpreter.New(p.Manager), patchedCounts: map[api.Ref]int32{}}
}

// Apply begins to send the objects and returns at once. The occasion is unique in the run.
// It calls returned when the user could go on: once kubectl has ended, and at once with a tool that works on its own.
func (t *Tools) Apply(action api.Apply, occasion string, returned func()) {
	if t.applied == nil {
		t.applied, t.owners = make(map[api.Ref]api.Object, len(t.plane.World.Objects)), map[api.Ref]*app{}
		for _, o := range t.plane.World.Objects {
			t.applied[o.Metadata().Ref] = o
		}
		for _, member := range t.plane.World.Members {
			t.applied[member.Cluster.Ref] = member.Cluster
		}
	}
	switch action.Tool {
	case argoCD, flux, helm:
		t.appOf(&action).submit(&action, occasion)
		returned()
	default:
		t.process(kubectl).Go(kubectl, occasion, func(pass *machinery.Pass) {
			s := &session{Tools: t, Apply: &action, tool: kubectl, name: occasion}
			s.kubectlApply(pass)
			returned()
		})
	}
}

func (t *Tools) process(tool string) *machinery.Process {
	if i := slices.IndexFunc(t.processes, func(p *machinery.Process) bool { return p.Name == tool }); i >= 0 {
		return t.processes[i]
	}
	process := t.plane.NewProcess(tool, api.RateLimit{}).Process
	process.Client.Link = &t.plane.Link
	t.processes = append(t.processes, process)
	return process
}

// watch follows the control plane for the tools that wait for health or undo drift.
func (t *Tools) watch() {
	if t.watching {
		return
	}
	t.watching, t.deleted = true, map[api.Ref]*object.Template{}
	p := t.plane
	p.Templates.Observe(func(old, updated *object.Template) {
		t.changed.Fire()
		if updated == nil {
			t.deleted[old.Spec.Ref] = old
		}
		if old == nil || updated == nil || old.Spec != updated.Spec || old.Replicas != updated.Replicas {
			t.edited(p.TemplateNames.Ref(machinery.IDOf(old, updated)))
		}
	})
	p.Bindings.Observe(func(_, _ *object.Binding) { t.changed.Fire() })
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

// live returns the object of that name as the server has it; nil if there is none.
func (t *Tools) live(o api.Object) api.Object { return t.plane.Live(o.Metadata().Ref) }

func (t *Tools) isGone(o api.Object) bool { return t.live(o) == nil }

// lives returns those of the objects that exist, as they are now: whether one is pruned is for its live marks to say.
func (t *Tools) lives(objects []api.Object) (lives []api.Object) {
	for _, o := range objects {
		if live := t.live(o); live != nil {
			lives = append(lives, live)
		}
	}
	return lives
}

func (t *Tools) templateOf(ref api.Ref) *object.Template {
	if id, ok := t.plane.TemplateNames.Find(ref); ok {
		return t.plane.Templates.Get(id)
	}
	return nil
}

// bindingOf returns the binding of a template.
func (t *Tools) bindingOf(ref api.Ref) *object.Binding {
	if id, ok := t.plane.TemplateNames.Find(ref); ok {
		return t.plane.Bindings.Get(id)
	}
	return nil
}
