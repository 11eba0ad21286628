// Package detector matches templates with propagation policies and writes their bindings.
//
// Simplified in the detector: a new kind is discovered at once, not after 30 s. A failed claim and the reading of components post
// no Events. The release of a binding gets quick retries, which Karmada leaves to the back-off.
//
// Upstream: pkg/detector/{detector,policy,compare,preemption}.go
package detector

import (
	"maps"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

const name = "detector"

type detector struct {
	*control.Context
	templates control.Client[*object.Template]
	bindings  control.Client[*object.Binding]
	policies  control.Client[*object.Policy]
	overrides *machinery.Cache[*object.OverridePolicy]

	interpreter *interpreter.Interpreter

	templateQueue, policyQueue, clusterPolicyQueue *machinery.Worker

	// waiting marks the templates that no policy matched. It is the only thing that a restart loses.
	waiting                  []bool
	policyIndex, waitingList selection.Index
	// everClaimed lists, by policy, the templates that it may hold.
	everClaimed [][]object.ID
	// served is nil in releases to which it makes no difference.
	served map[api.API]bool
	// explained lists the templates whose rival policies are told of.
	explained []object.ID
}

// Start runs the detector.
func Start(p *control.Process) control.Controller {
	d := &detector{
		Context:   p.Context,
		templates: control.ClientOf[*object.Template](p),
		bindings:  control.ClientOf[*object.Binding](p),
		policies:  control.ClientOf[*object.Policy](p),
		overrides: control.CacheOf[*object.OverridePolicy](p),

		interpreter: interpreter.New(p),
	}
	if !p.Release.DeletionSkipsUnservedKinds {
		d.served = servedKinds(p.World)
	}
	flags := &p.Karmada.Manager
	type reconciler = func(*machinery.Pass, object.ID) machinery.Result
	queue := func(name string, space machinery.Space, workers int, flag string, reconcile reconciler) *machinery.Worker {
		return p.NewWorker(p.AsyncWorker(machinery.Config{
			Name: name, Space: space, Workers: workers, WorkersFlag: flag, Retry: flags.Retry, Restores: true, Reconcile: reconcile,
		}))
	}
	d.templateQueue = queue(name, keySpace{&p.TemplateNames}, flags.TemplateSyncs, "concurrent-resource-template-syncs", d.propagateResource)
	syncPolicy := d.ReconcilePropagationPolicy
	d.policyQueue = queue("policy-detector", &p.PolicyNames, flags.PolicySyncs, "concurrent-propagation-policy-syncs", syncPolicy)
	d.clusterPolicyQueue = queue("cluster-policy-detector", &p.PolicyNames, flags.ClusterPolicySyncs, "concurrent-cluster-propagation-policy-syncs", syncPolicy)
	d.templates.On(d.templateChanged)
	d.policies.On(d.policyChanged)
	d.templates.On(func(_, updated *object.Template) { d.explainTemplate(updated) })
	d.policies.On(func(_, _ *object.Policy) { d.explainClaims() })
	p.OnStart(func() { d.waiting = nil })
	return d
}

// origin is what queued a template. It is part of the key, as ResourceChangeByKarmada is upstream,
// so passes of different origins can overlap.
type origin = object.ID

const (
	byUser origin = iota
	// byKarmada passes do not write the binding of a Lazy policy.
	byKarmada
	// byPolicy is a key of its own only in releases whose policy-caused passes could overlap the others.
	byPolicy
	origins
)

type keySpace struct{ templates *object.Names }

func (s keySpace) Key(key object.ID) uint64 {
	return s.templates.Key(key/origins) + uint64(key%origins)
}
func (s keySpace) Name(key object.ID) string    { return s.templates.Name(key / origins) }
func (s keySpace) Exported(key object.ID) bool  { return s.templates.Exported(key / origins) }
func (keySpace) Cluster(object.ID) int32        { return trace.None }
func (s keySpace) Workload(key object.ID) int32 { return key / origins }

// Upstream: EventFilter, OnAdd, OnUpdate, OnDelete
func (d *detector) templateChanged(old, updated *object.Template) {
	if updated == nil {
		d.templateQueue.Add(old.ID * origins)
		return
	}
	if (old == nil || old.Spec != updated.Spec) && Skips(d.Karmada, updated.Spec) {
		d.Aside(object.WorkloadEvent(trace.BindingHeld, updated.ID, whySkipped(d.Karmada, updated.Spec)))
		return
	}
	if updated.Claim.Held() && (old == nil || old.Claim != updated.Claim) {
		claimed := machinery.Slot(&d.everClaimed, updated.Claim.Policy)
		*claimed = append(*claimed, updated.ID)
	}
	from := byUser
	if old != nil && old.Replicas == updated.Replicas {
		if old.Spec == updated.Spec && old.Claim == updated.Claim {
			return
		}
		if policy := d.claimant(updated.Claim); policy != nil && isLazy(policy) && onlyKarmadasMetadata(old.Spec, updated.Spec) {
			from = byKarmada
		}
	}
	d.templateQueue.Add(updated.ID*origins + from)
}

// Upstream: OnPropagationPolicyAdd, OnPropagationPolicyUpdate
func (d *detector) policyChanged(old, updated *object.Policy) {
	if updated == nil || d.Release.PolicyPassOnGenerationOnly && !machinery.SpecChanged(old, updated) {
		return
	}
	if old == nil || old.Spec != updated.Spec {
		d.policyIndex.AddPolicy(updated.ID, updated.Spec.Spec.ResourceSelectors)
	}
	d.queueOf(updated).Add(updated.ID)
	if old != nil && d.Karmada.Gates.PropagationPolicyPreemption && updated.Spec.Spec.Priority < old.Spec.Spec.Priority {
		d.HandleDeprioritizedPropagationPolicy(old, updated)
	}
}

func (d *detector) queueOf(policy *object.Policy) *machinery.Worker {
	if policy.Spec.Namespace == "" {
		return d.clusterPolicyQueue
	}
	return d.policyQueue
}

// claimant returns the cached policy that a claim names, or nil.
func (d *detector) claimant(claim object.Claim) *object.Policy {
	if !claim.Held() {
		return nil
	}
	return d.policies.Get(claim.Policy)
}

// mayHold lists the templates that a policy has ever claimed.
func (d *detector) mayHold(policy object.ID) []object.ID {
	if int(policy) >= len(d.everClaimed) {
		return nil
	}
	ids := slices.Clone(d.everClaimed[policy])
	slices.Sort(ids)
	return slices.Compact(ids)
}

func claimOf(policy *object.Policy) object.Claim {
	return object.Claim{Policy: policy.ID, Incarnation: policy.Incarnation}
}

func isLazy(policy *object.Policy) bool { return policy.Spec.Spec.ActivationPreference == "Lazy" }

func onlyKarmadasMetadata(old, updated *api.Template) bool {
	return old == updated || old.Content == updated.Content &&
		maps.Equal(usersOwn(old.Labels), usersOwn(updated.Labels)) &&
		maps.Equal(usersOwn(old.Annotations), usersOwn(updated.Annotations))
}

func usersOwn(metadata map[string]string) map[string]string {
	own := maps.Clone(metadata)
	maps.DeleteFunc(own, func(key, _ string) bool { return strings.Contains(key, ".karmada.io") })
	return own
}
