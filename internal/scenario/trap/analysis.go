// Package trap warns, without a run, of traps: settings that Karmada accepts, and that will not do what their author expects.
// It also tells the reports which settings keep a workload where it is.
//
// It decides nothing itself. Claims, filters, taints and evictions come from the functions that the controllers call.
package trap

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Analysis is what can be told of a world before it is played. It is safe for concurrent use.
type Analysis struct {
	Beside
	world   *api.World
	karmada *api.Karmada
	// bare is true for manifests without a scenario, whose fleet is unknown.
	bare bool

	// members has the one whose pods start slowest first.
	members       []*api.Member
	policies      []*policy
	templates     []*template
	taintPolicies []*api.ClusterTaintPolicy
	// judgedByScript has every customized kind, with whether it has a script for its health.
	judgedByScript map[api.API]bool
	autoscalers    []api.Object
	overrides      []*api.OverridePolicy
	// scriptedDependencies has the kinds whose dependencies only a script can list.
	scriptedDependencies map[api.API]bool
	// services has, by the name of a workload, those that select its pods. All runs share their names.
	serviceNames   map[string][]string
	services       map[string][]*template
	memberByName   map[string]*api.Member
	policyByRef    map[api.Ref]*policy
	templateByName map[string]*template
	// initial counts the policies and templates that are there at time zero.
	initial int

	// changed holds the objects that a step patches or deletes, and the policies that one applies anew with a change.
	changed map[api.Ref]bool
	// lost holds the clusters that a step or fault may lose, and drained those that get a NoExecute taint by hand.
	lost, drained map[string]bool
	// fleetChanges is true if a step may change which clusters suit a policy, or their room.
	fleetChanges           bool
	prunes, setsConditions bool
}

// Beside is what a scenario has beside its world.
type Beside struct {
	// Exported lists the Services that a MultiClusterService makes known in other clusters.
	Exported []api.Ref
	// LosesAny is set if any cluster may be lost, whatever the steps do.
	LosesAny bool
}

// policy embeds the first of its versions. Order is its position among the policies and templates as they are applied.
type policy struct {
	*api.PropagationPolicy
	versions []*api.PropagationPolicy
	order    int

	selectsAny, holdsAny, holdsPods bool
	// passedOver is a template that it selects and another policy holds.
	passedOver *template
}

// template is to a Template what policy is to a PropagationPolicy.
type template struct {
	*api.Template
	versions []*api.Template
	order    int

	// holder is nil if no policy claims it, and exported is its binding in an export.
	holder   *policy
	exported *api.ResourceBinding
}

// Analyze takes a world and the objects as its steps apply or patch them, in order of time.
// Its cost grows with the objects and their matches.
func Analyze(world *api.World, written []api.Object, beside Beside) *Analysis {
	a := &Analysis{
		Beside: beside, judgedByScript: map[api.API]bool{}, scriptedDependencies: map[api.API]bool{},
		world: world, karmada: &world.Karmada, bare: len(world.Members) == 0,
		memberByName:   make(map[string]*api.Member, len(world.Members)),
		policyByRef:    make(map[api.Ref]*policy, len(world.Objects)/2),
		templateByName: make(map[string]*template, len(world.Objects)/2),
		changed:        map[api.Ref]bool{}, lost: map[string]bool{}, drained: map[string]bool{},
	}
	for _, member := range world.Members {
		a.noteTaints(member.Cluster.Spec.Taints, member.Cluster.Name)
		// The taints of an exported cluster come and go with its health.
		if member.Cluster.UID != "" {
			member.Cluster = withoutTaints(member.Cluster)
		}
		a.members = append(a.members, &member)
		a.memberByName[member.Cluster.Name] = &member
	}
	slices.SortStableFunc(a.members, func(x, y *api.Member) int {
		return cmp.Compare(slow(&y.Timing.PodStartup), slow(&x.Timing.PodStartup))
	})
	for _, object := range world.Objects {
		a.add(object, false)
	}
	a.initial = len(a.policies) + len(a.templates)
	for _, object := range written {
		a.add(object, true)
	}
	for i := range world.Steps {
		a.noteStep(world.Steps[i].Action)
	}
	for _, fault := range world.Faults {
		for _, outage := range fault.Kinds {
			a.noteOutage(outage, fault.Clusters)
		}
	}
	a.findHolders()
	a.findServices()
	return a
}

// add lets an object that the manifests repeat replace the earlier one.
func (a *Analysis) add(object api.Object, byStep bool) {
	order := len(a.policies) + len(a.templates)
	switch object := object.(type) {
	case *api.PropagationPolicy:
		p := a.policyByRef[object.Ref]
		if p == nil {
			p = &policy{order: order}
			a.policies = append(a.policies, p)
			a.policyByRef[object.Ref] = p
		}
		if !byStep || p.versions == nil {
			p.PropagationPolicy, p.versions = object, []*api.PropagationPolicy{object}
		} else if p.versions[len(p.versions)-1].Content != object.Content {
			p.versions = append(p.versions, object)
			a.changed[object.Ref] = true
		}
	case *api.Template:
		name := object.String()
		t := a.templateByName[name]
		if t == nil {
			t = &template{order: order}
			a.templates = append(a.templates, t)
			a.templateByName[name] = t
		}
		if !byStep || t.versions == nil {
			t.Template, t.versions = object, []*api.Template{object}
		} else {
			t.versions = append(t.versions, object)
		}
	case *api.ResourceBinding:
		if t := a.templateByName[object.Spec.Resource.String()]; t != nil {
			t.exported = object
		}
	case *api.FederatedHPA, *api.CronFederatedHPA:
		a.autoscalers = append(a.autoscalers, object)
	case *api.ResourceInterpreterCustomization:
		a.judgedByScript[object.Target] = a.judgedByScript[object.Target] || object.Scripts[api.InterpretHealth] != nil
		a.scriptedDependencies[object.Target] = a.scriptedDependencies[object.Target] || object.Scripts[api.InterpretDependency] != nil
	case *api.OverridePolicy:
		a.overrides = append(a.overrides, object)
	case *api.ClusterTaintPolicy:
		a.taintPolicies = append(a.taintPolicies, object)
	case *api.Cluster:
		a.fleetChanges = true
		a.noteTaints(object.Spec.Taints, object.Name)
	}
}

func (a *Analysis) noteStep(action api.Action) {
	switch action := action.(type) {
	case api.Lose:
		mark(a.lost, action.Clusters)
	case api.Impair:
		if !action.Over {
			a.noteOutage(action.Outage, action.Clusters)
		}
	case api.AddTaint:
		a.noteTaints([]api.Taint{action.Taint}, action.Clusters...)
	case api.RemoveTaint, api.Resize:
		a.fleetChanges = true
	case api.SetCondition:
		a.setsConditions = true
	case api.Delete:
		mark(a.changed, action.Objects)
	case api.Patch:
		a.changed[action.Object] = true
		a.setsConditions = a.setsConditions || action.Status != nil && action.Status.Conditions != nil
	case api.Apply:
		a.prunes = a.prunes || action.Prune
	case api.Recover, api.Reconnect, api.Join, api.Scale, api.Rebalance, api.Crash, api.Load, api.MetricsOutage, api.Restart, api.EditInMember:
	}
}

func (a *Analysis) noteOutage(outage api.Outage, clusters []string) {
	switch outage {
	case api.NoMetrics:
	case api.NoDiscovery:
		a.setsConditions = true
	default:
		mark(a.lost, clusters)
	}
}

func (a *Analysis) noteTaints(taints []api.Taint, clusters ...string) {
	if slices.ContainsFunc(taints, isNoExecute) {
		mark(a.drained, clusters)
	}
}

// steady reports whether there is a policy, and it stays as it is throughout.
func (a *Analysis) steady(p *policy) bool { return p != nil && !a.changed[p.Ref] }

func isNoExecute(taint api.Taint) bool { return taint.Effect == api.NoExecute }

func mark[K comparable](set map[K]bool, keys []K) {
	for _, key := range keys {
		set[key] = true
	}
}
