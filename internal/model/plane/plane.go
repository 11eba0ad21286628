// Package plane is the ground that all components share: the API servers, the links to the members,
// and the controller manager's process with its caches.
package plane

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

// Plane is one run's control plane, with the members around it.
type Plane struct {
	*machinery.Env
	World    *api.World
	Karmada  *api.Karmada
	Release  *api.Behaviours
	Latency  Latencies
	Recorder *recorder.Recorder

	TemplateNames, ClusterNames, PolicyNames object.Names
	// OtherNames serves all the remaining kinds.
	OtherNames object.Names
	CopyNames  object.CopyNames

	Templates     *machinery.Store[*object.Template]
	Policies      *machinery.Store[*object.Policy]
	Overrides     *machinery.Store[*object.OverridePolicy]
	TaintPolicies *machinery.Store[*object.TaintPolicy]
	Rebalancers   *machinery.Store[*object.Rebalancer]
	Autoscalers   *machinery.Store[*object.FederatedHPA]
	Crons         *machinery.Store[*object.CronFederatedHPA]
	Applications  *machinery.Store[*object.Application]
	Clusters      *machinery.Store[*object.Cluster]
	Bindings      *machinery.Store[*object.Binding]
	Works         *machinery.Store[*object.Work]
	// Copies holds the objects of all members. Whoever writes one has crossed that member's link.
	Copies *machinery.Store[*object.Copy]

	// Members is indexed by cluster ID.
	Members []Member
	// Link leads from users and their tools to the control plane. It refuses during an outage of that.
	Link machinery.Link
	// Manager is karmada-controller-manager.
	Manager Manager
	// Imported reports whether a binding came from an export. Before time zero nothing may move such a one.
	Imported func(object.ID) bool
	// Exported, if set, reports whether an export shows a copy as applied.
	Exported func(copyID object.ID) bool

	// kept is scratch space, by cluster.
	kept          []bool
	byBareName    map[api.Ref][]object.ID
	companions    map[object.ID][]object.ID
	atTimeZero    []func()
	deathWatchers []func()
	podWatchers   []func(copyID object.ID)
}

// Manager is the controller manager's process, with the caches that its controllers share.
type Manager struct {
	*machinery.Process
	Templates *machinery.Cache[*object.Template]
	Clusters  *machinery.Cache[*object.Cluster]
	Bindings  *machinery.Cache[*object.Binding]
	Works     *machinery.Cache[*object.Work]
}

// New makes an empty control plane, before time zero. Every template that the world mentions has its ID.
func New(env *machinery.Env, world *api.World) *Plane {
	p := &Plane{Env: env, World: world, Karmada: &world.Karmada, Release: &world.Karmada.Behaviours, Latency: newLatencies(&world.Timing)}
	p.Imported = func(object.ID) bool { return false }
	p.TemplateNames.AreWorkloads = true
	p.CopyNames = object.CopyNames{Templates: &p.TemplateNames, Clusters: &p.ClusterNames}
	p.Recorder = recorder.New(env, &p.CopyNames, &trace.Trace{})
	p.nameTemplates()
	p.addMembers()

	p.Templates = machinery.NewStore[*object.Template](env, "templates", &p.TemplateNames)
	p.Policies = machinery.NewStore[*object.Policy](env, "policies", &p.PolicyNames)
	p.Overrides = machinery.NewStore[*object.OverridePolicy](env, "override policies", &p.OtherNames)
	p.TaintPolicies = machinery.NewStore[*object.TaintPolicy](env, "taint policies", &p.OtherNames)
	p.Rebalancers = machinery.NewStore[*object.Rebalancer](env, "rebalancers", &p.OtherNames)
	p.Autoscalers = machinery.NewStore[*object.FederatedHPA](env, "autoscalers", &p.OtherNames)
	p.Crons = machinery.NewStore[*object.CronFederatedHPA](env, "cron autoscalers", &p.OtherNames)
	p.Applications = machinery.NewStore[*object.Application](env, "applications", &p.OtherNames)
	p.Clusters = machinery.NewStore[*object.Cluster](env, "clusters", &p.ClusterNames)
	p.Bindings = machinery.NewStore[*object.Binding](env, "bindings", &p.TemplateNames)
	p.Works = machinery.NewStore[*object.Work](env, "works", &p.CopyNames)
	p.Copies = machinery.NewStore[*object.Copy](env, "member objects", &p.CopyNames)

	manager := p.NewComponent("controller-manager", p.Karmada.Manager.KubeAPI)
	p.Manager = Manager{
		Process:   manager,
		Templates: p.Templates.Informer(manager, &p.Latency.Watch),
		Clusters:  p.Clusters.Informer(manager, &p.Latency.Watch),
		Bindings:  p.Bindings.Informer(manager, &p.Latency.Watch),
		Works:     p.Works.Informer(manager, &p.Latency.Watch),
	}
	p.Applications.Observe(func(_, _ *object.Application) { p.companions = nil })
	p.recordSeries()
	return p
}

// NewComponent starts a process that talks to the control plane.
func (p *Plane) NewComponent(name string, limit api.RateLimit) *machinery.Process {
	return p.NewProcess(name, limit, &p.Latency.Client, p.Latency.EventPost.Typical())
}

// Controller adds a controller-runtime controller to the controller manager.
func (p *Plane) Controller(name string, space machinery.Space, workers int, reconcile func(*machinery.Pass, object.ID) machinery.Result) *machinery.Worker {
	return p.Manager.NewWorker(machinery.Config{
		Name: name, Space: space, Workers: workers, Reconcile: reconcile,
		Prioritised: p.Karmada.Gates.ControllerPriorityQueue, Retry: p.Karmada.Manager.Retry,
	})
}

// AsyncWorker completes the configuration of one of Karmada's free-standing queues.
func (p *Plane) AsyncWorker(config machinery.Config) machinery.Config {
	config.Prioritised = p.Karmada.Gates.ControllerPriorityQueue && p.Release.WorkerPriorityQueues
	if config.Prioritised {
		config.Retry.Bucket = api.RateLimit{}
	}
	return config
}

// AtTimeZero calls a function once the world has settled, just after Settling has ended.
func (p *Plane) AtTimeZero(begin func()) { p.atTimeZero = append(p.atTimeZero, begin) }

// Begin makes the present moment time zero.
func (p *Plane) Begin() {
	p.Settling, p.Origin, p.Cause = false, p.Now(), 0
	p.Recorder.Begin()
	for _, begin := range p.atTimeZero {
		begin()
	}
}

// WatchPods calls a function whenever the pods of a copy change.
func (p *Plane) WatchPods(watcher func(copyID object.ID)) {
	p.podWatchers = append(p.podWatchers, watcher)
}

// PodsChanged is called by a member after the pods of a copy have changed in number, place or readiness.
func (p *Plane) PodsChanged(copyID object.ID) {
	p.Touch()
	for _, watcher := range p.podWatchers {
		watcher(copyID)
	}
}

// Restoring reports whether a copy is being put where an export shows it, whatever would stop its dispatch now.
func (p *Plane) Restoring(copyID object.ID) bool {
	return p.Settling && p.Exported != nil && p.Exported(copyID)
}

// ClusterID returns the ID of a member by its name.
func (p *Plane) ClusterID(name string) (object.ID, bool) {
	return p.ClusterNames.Find(object.ClusterRef(name))
}

// IsWorkload reports whether Karmada treats the binding as one with replicas.
func (p *Plane) IsWorkload(b *object.Binding) bool {
	return b.Replicas > 0 || p.Release.ZeroReplicasIsWorkload && (b.Requirements != nil || len(b.Components) > 0)
}

// Mentions reports whether any object of the world, now or in a later step, passes the test.
// A controller that has nothing to work on need not be started.
func (p *Plane) Mentions(test func(api.Object) bool) (found bool) {
	p.eachObject(func(o api.Object) { found = found || test(o) })
	return found
}

// Is reports whether an object is of a type. It is a test for Mentions.
func Is[T api.Object](o api.Object) bool {
	_, ok := o.(T)
	return ok
}

func (p *Plane) eachObject(visit func(api.Object)) {
	for _, o := range p.World.Objects {
		visit(o)
	}
	for i := range p.World.Steps {
		switch action := p.World.Steps[i].Action.(type) {
		case api.Apply:
			for _, o := range action.Objects {
				visit(o)
			}
		case api.EditInMember:
			if action.Create != nil {
				visit(action.Create)
			}
		}
	}
}
