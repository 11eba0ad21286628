package detector

import (
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var (
	errNoPolicy          = errors.New("no policy selects it")
	errPolicyTerminating = errors.New("its policy is being deleted")
	errOldBinding        = errors.New("the binding of an earlier object of that name is still there")
)

// Upstream: Reconcile, propagateResource, getAndApplyPolicy
func (d *detector) propagateResource(pass *machinery.Pass, key object.ID) machinery.Result {
	id := key / origins
	template, err := d.templates.Fetch(pass, &d.Latency.TemplateRead, id)
	if template == nil {
		*machinery.Slot(&d.waiting, id) = false
		return machinery.Outcome(err)
	}
	if Skips(d.Karmada, template.Spec) {
		return machinery.Result{}
	}
	policy := d.claimant(template.Claim)
	switch {
	case !template.Claim.Held():
		policy = d.LookForMatchedPolicy(template.Spec)
		if policy == nil {
			return d.wait(template)
		}
	case policy == nil:
		return machinery.Outcome(d.releaseFromDeleted(pass, id, template.Claim))
	case policy.Terminating:
		return d.retryLater(key, errPolicyTerminating)
	case api.Selects(policy.Spec.Spec.ResourceSelectors, &template.Spec.Meta) == api.NoMatch:
		d.Aside(object.WorkloadEvent(trace.BindingHeld, id, policy.Spec.String()+" claims it and no longer selects it"))
		return machinery.Result{}
	}
	if err := d.checkDependentOverrides(policy); err != nil {
		return d.retryLater(key, err)
	}
	*machinery.Slot(&d.waiting, id) = false
	if template.Claim != claimOf(policy) {
		template, err = d.setClaim(pass, template, claimOf(policy), d.policyEvent(trace.PolicyClaimed, id, policy.ID))
		if err != nil {
			return machinery.Outcome(err)
		}
	}
	if key%origins == byKarmada && isLazy(policy) {
		why := policy.Spec.String() + " has activationPreference Lazy, and takes effect at the next change of the template"
		d.Aside(object.WorkloadEvent(trace.BindingHeld, id, why))
		return machinery.Result{}
	}
	priority, err := d.priorityOf(&policy.Spec.Spec)
	if err != nil {
		return d.retryLater(key, err)
	}
	demand, err := d.interpreter.GetReplicas(pass, template)
	if err != nil {
		return d.retryLater(key, err)
	}
	err = d.ApplyPolicy(pass, template, policy, priority, demand)
	if object.IsFreshRefusal(err) {
		d.Aside(object.WorkloadEvent(trace.BindingHeld, id, err.Error()))
	}
	return machinery.Outcome(err)
}

func (d *detector) retryLater(key object.ID, why error) machinery.Result {
	if d.templateQueue.Failures(key) == 0 {
		d.Aside(object.WorkloadEvent(trace.BindingHeld, key/origins, why.Error()))
	}
	return machinery.Outcome(why)
}

// wait lists a template for policies to come. It is tried once more, in case one is on its way to the cache.
// Upstream: isWaiting, AddWaiting
func (d *detector) wait(template *object.Template) machinery.Result {
	waiting := machinery.Slot(&d.waiting, template.ID)
	d.waitingList.AddObject(template.ID, &template.Spec.Meta)
	if *waiting {
		event := object.WorkloadEvent(trace.NoPolicy, template.ID, "")
		if b := d.bindings.Get(template.ID); b != nil && b.Policy != nil && b.Owner == template.Incarnation {
			event.Detail = "its binding and its copies stay as they are"
		}
		d.Aside(event)
		return machinery.Result{}
	}
	*waiting = true
	d.Touch()
	return machinery.Outcome(errNoPolicy)
}

func (d *detector) LookForMatchedPolicy(template *api.Template) (best *object.Policy) {
	var rival *api.PropagationPolicy
	for _, id := range d.policyIndex.Policies(&template.Meta) {
		if policy := d.policies.Get(id); policy != nil && !policy.Terminating && Outranks(policy.Spec, rival, template) {
			best, rival = policy, policy.Spec
		}
	}
	return best
}

// checkDependentOverrides looks only for policies of the same scope.
// Upstream: IsDependentOverridesPresent, IsDependentClusterOverridesPresent
func (d *detector) checkDependentOverrides(policy *object.Policy) error {
	kind := "OverridePolicy"
	if policy.Spec.Namespace == "" {
		kind = "ClusterOverridePolicy"
	}
	for _, name := range policy.Spec.Spec.DependentOverrides {
		ref := api.Ref{Kind: kind, Namespace: policy.Spec.Namespace, Name: name}
		if id, ok := d.OtherNames.Find(ref); !ok || d.overrides.Get(id) == nil {
			return fmt.Errorf("%s, under dependentOverrides of %s, does not exist", ref, policy.Spec.Ref)
		}
	}
	return nil
}

// setClaim updates a template's claim. The annotations that carry it raise a Deployment's generation.
// Upstream: ClaimPolicyForObject
func (d *detector) setClaim(pass *machinery.Pass, read *object.Template, claim object.Claim,
	event trace.Event) (*object.Template, error) {
	claimed := read.Clone()
	claimed.Claim = claim
	if read.Spec.Kind == "Deployment" {
		claimed.Generation++
	}
	return claimed, d.templates.Write(pass, &d.Latency.TemplateWrite, claimed, event)
}

// release takes a claim off the binding and then off the template. The binding's spec, and so all copies, stay.
// Upstream: handleResourceTemplateAndBindingCleanup
func (d *detector) release(pass *machinery.Pass, id object.ID, claim object.Claim) error {
	if err := d.releaseBinding(pass, id, claim); err != nil {
		return err
	}
	return d.releaseTemplate(pass, id, claim)
}

// Upstream: CleanupResourceBindingClaimMetadata
func (d *detector) releaseBinding(pass *machinery.Pass, id object.ID, claim object.Claim) error {
	return pass.QuickRetry(func() error {
		b := d.bindings.Get(id)
		if b == nil || b.Claim != claim {
			return nil
		}
		b = b.Clone()
		b.Claim = object.Claim{}
		return d.bindings.Write(pass, &d.Latency.BindingWrite, b, trace.Event{})
	})
}

// Upstream: CleanupResourceTemplateClaimMetadata
func (d *detector) releaseTemplate(pass *machinery.Pass, id object.ID, claim object.Claim) error {
	return pass.QuickRetry(func() error {
		template := d.templates.Get(id)
		if template == nil || template.Claim != claim {
			return nil
		}
		_, err := d.setClaim(pass, template, object.Claim{}, d.policyEvent(trace.PolicyReleased, id, claim.Policy))
		return err
	})
}

func (d *detector) policyEvent(reason trace.Reason, template, policy object.ID) trace.Event {
	if !d.Records(template) {
		return trace.Event{}
	}
	return object.WorkloadEvent(reason, template, d.PolicyNames.Name(policy))
}
