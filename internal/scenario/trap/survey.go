// Package trap finds, without a run, what in a world will not work as its author may expect.
package trap

import (
	"bytes"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// Survey is what can be told of a world before it is played. It is safe for concurrent use.
// A world without members stands for bare manifests, whose fleet is unknown.
type Survey struct {
	world   *api.World
	karmada *api.Karmada

	policies      []*policy
	templates     []*template
	taintPolicies []*api.ClusterTaintPolicy
	autoscalers   []api.Object
	byName        map[string]*template
	members       map[string]*api.Member
	// exported worlds start from their claims, and not from the order of their objects.
	exported bool
	// initial counts the policies and templates that are there at time zero.
	initial  int
	timeline timeline
}

// policy and template stand for every version of one object. The first is in force unless the timeline changes it.
type policy struct {
	*api.PropagationPolicy
	later []*api.PropagationPolicy
	order int
	// selected counts the templates that it matches, and held those that it claims.
	selected, held int
	// passedOver is a template that it matches and another policy claims.
	passedOver *template
}

type template struct {
	*api.Template
	later []*api.Template
	order int
	// holder is nil if no policy among the manifests claims it.
	holder *policy
	// claim is the policy that an export names, and placed says whether the export has its binding.
	claim  api.Ref
	placed bool
}

// timeline is what the steps and faults may do.
type timeline struct {
	// changed holds the objects that a step rewrites or deletes.
	changed       map[api.Ref]bool
	lost, drained map[string]bool
	// reselects and refits are true if a patch may change what policies select, or a step which clusters suit them.
	reselects, refits, prunes bool
}

// New surveys a world, in time that grows with its objects and their matches.
func New(world *api.World) *Survey {
	s := &Survey{
		world: world, karmada: &world.Karmada, members: make(map[string]*api.Member, len(world.Members)),
		byName:   make(map[string]*template, len(world.Objects)/2),
		timeline: timeline{changed: map[api.Ref]bool{}, lost: map[string]bool{}, drained: map[string]bool{}},
	}
	for i := range world.Members {
		member := &world.Members[i]
		s.members[member.Cluster.Name] = member
		s.exported = s.exported || member.Exported
		if slices.ContainsFunc(member.Cluster.Spec.Taints, evicts) {
			s.timeline.drained[member.Cluster.Name] = true
		}
	}
	policies := make(map[api.Ref]*policy, len(world.Objects)/2)
	for _, object := range world.Objects {
		s.exported = s.exported || object.Metadata().UID != ""
		s.add(object, policies, false)
	}
	s.initial = len(s.policies) + len(s.templates)
	for i := range world.Steps {
		s.timeline.note(world.Steps[i].Action)
		if apply, ok := world.Steps[i].Action.(api.Apply); ok {
			for _, object := range apply.Objects {
				s.add(object, policies, true)
			}
		}
	}
	for _, fault := range world.Faults {
		mark(s.timeline.lost, fault.Clusters)
	}
	s.settleClaims(policies)
	return s
}

func (s *Survey) add(object api.Object, policies map[api.Ref]*policy, byStep bool) {
	order := len(s.policies) + len(s.templates)
	switch object := object.(type) {
	case *api.PropagationPolicy:
		switch known := policies[object.Ref]; {
		case known == nil:
			policies[object.Ref] = &policy{PropagationPolicy: object, order: order}
			s.policies = append(s.policies, policies[object.Ref])
		case !byStep:
			known.PropagationPolicy = object
		case known.Content != object.Content:
			known.later, s.timeline.changed[object.Ref] = append(known.later, object), true
		}
	case *api.Template:
		name := object.String()
		switch known := s.byName[name]; {
		case known == nil:
			s.byName[name] = &template{Template: object, order: order, claim: object.ClaimedBy}
			s.templates = append(s.templates, s.byName[name])
		case !byStep:
			known.Template = object
		default:
			known.later = append(known.later, object)
		}
	case *api.ResourceBinding:
		s.exported = true
		if t := s.byName[object.Spec.Resource.String()]; t != nil {
			if t.placed = true; object.Policy.Name != "" {
				t.claim = object.Policy
			}
		}
	case *api.FederatedHPA, *api.CronFederatedHPA:
		s.autoscalers = append(s.autoscalers, object)
	case *api.ClusterTaintPolicy:
		s.taintPolicies = append(s.taintPolicies, object)
	case *api.Cluster:
		s.timeline.refits = true
	}
}

func (t *timeline) note(action api.Action) {
	switch action := action.(type) {
	case api.Lose:
		mark(t.lost, action.Clusters)
	case api.AddTaint:
		if evicts(action.Taint) {
			mark(t.drained, action.Clusters)
		}
	case api.RemoveTaint, api.Resize:
		t.refits = true
	case api.Delete:
		mark(t.changed, action.Objects)
	case api.Apply:
		t.prunes = t.prunes || action.Prune
	case api.Patch:
		t.changed[action.Object] = true
		if action.Object.Kind == "Cluster" {
			t.refits = true
			t.drained[action.Object.Name] = t.drained[action.Object.Name] || bytes.Contains(action.Merge, []byte(api.NoExecute))
		} else if bytes.Contains(action.Merge, []byte(`"labels"`)) || bytes.Contains(action.Merge, []byte(`"resourceSelectors"`)) {
			t.reselects = true
		}
	}
}

// steady reports whether the policy stays as it is throughout.
func (s *Survey) steady(p *policy) bool { return p != nil && !s.timeline.changed[p.Ref] }

func (s *Survey) bare() bool { return len(s.world.Members) == 0 }

func evicts(taint api.Taint) bool { return taint.Effect == api.NoExecute }

func mark[K comparable](set map[K]bool, keys []K) {
	for _, key := range keys {
		set[key] = true
	}
}
