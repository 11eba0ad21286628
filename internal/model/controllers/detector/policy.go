package detector

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// ReconcilePropagationPolicy writes the policy's content nowhere. It only decides which templates are to be looked at.
// Upstream: ReconcilePropagationPolicy, HandlePropagationPolicyCreationOrUpdate
func (d *detector) ReconcilePropagationPolicy(pass *machinery.Pass, id object.ID) machinery.Result {
	policy := d.policies.Get(id)
	if policy == nil {
		return machinery.Result{}
	}
	if policy.Terminating {
		return machinery.Outcome(d.handlePolicyDeletion(pass, policy))
	}
	held := d.mayHold(id)
	var failure error
	for _, template := range held {
		failure = cmp.Or(failure, d.releaseIfUnselected(pass, template, policy))
	}
	if failure != nil {
		return machinery.Outcome(failure)
	}
	for _, template := range held {
		if d.bindsFor(template, policy) {
			d.enqueueResourceTemplateForPolicyChange(template, policy)
		}
	}
	for _, template := range d.waitingList.Objects(policy.Spec.Spec.ResourceSelectors) {
		if !machinery.At(d.waiting, template) || !d.selects(policy, template) {
			continue
		}
		if err := d.checkDependentOverrides(policy); err != nil {
			if d.queueOf(policy).Failures(id) == 0 {
				d.Aside(object.WorkloadEvent(trace.BindingHeld, template, err.Error()))
			}
			return machinery.Outcome(err)
		}
		d.waiting[template] = false
		d.enqueueResourceTemplateForPolicyChange(template, policy)
	}
	if mayPreempt(d.Karmada, policy.Spec) {
		return machinery.Outcome(d.preempt(pass, policy))
	}
	return machinery.Result{}
}

func (d *detector) enqueueResourceTemplateForPolicyChange(template object.ID, policy *object.Policy) {
	from := byUser
	if isLazy(policy) {
		from = byKarmada
	} else if !d.Release.DetectorSharesKey {
		from = byPolicy
	}
	d.templateQueue.AddWithPriority(template*origins+from, machinery.LowPriority)
}

func (d *detector) bindsFor(template object.ID, policy *object.Policy) bool {
	b := d.bindings.Get(template)
	return b != nil && b.Claim == claimOf(policy)
}

func (d *detector) selects(policy *object.Policy, id object.ID) bool {
	template := d.templates.Get(id)
	return template != nil && api.Selects(policy.Spec.Spec.ResourceSelectors, &template.Spec.Meta) != api.NoMatch
}

// Upstream: cleanPPUnmatchedRBs
func (d *detector) releaseIfUnselected(pass *machinery.Pass, template object.ID, policy *object.Policy) error {
	if !d.bindsFor(template, policy) || d.templates.Get(template) == nil || d.selects(policy, template) {
		return nil
	}
	if err := d.releaseTemplate(pass, template, claimOf(policy)); err != nil {
		return err
	}
	return d.releaseBinding(pass, template, claimOf(policy))
}

// preempt rewrites the claims of the templates that the policy names and may take. Their events do the rest.
// Upstream: handlePropagationPolicyPreemption
func (d *detector) preempt(pass *machinery.Pass, policy *object.Policy) error {
	var failures error
	for _, selector := range policy.Spec.Spec.ResourceSelectors {
		id, known := d.TemplateNames.Find(api.Ref{Kind: selector.Kind, Namespace: selector.Namespace, Name: selector.Name})
		if !known || d.templates.Get(id) == nil {
			continue
		}
		template := d.templates.Get(id)
		if holder := d.claimant(template.Claim); holder != nil && Preempts(d.Karmada, policy.Spec, holder.Spec, template.Spec) {
			_, err := d.setClaim(pass, template, claimOf(policy), d.policyEvent(trace.PolicyPreempted, id, policy.ID))
			pass.Post("PreemptPolicySucceed", "template")
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// HandleDeprioritizedPropagationPolicy gives their chance to the policies that a lowered one has fallen below, highest first.
func (d *detector) HandleDeprioritizedPropagationPolicy(old, lowered *object.Policy) {
	priority := func(policy *object.Policy) int32 { return policy.Spec.Spec.Priority }
	var passed []*object.Policy
	for _, policy := range d.policies.All() {
		if policy != nil && policy.Spec.Namespace == lowered.Spec.Namespace && mayPreempt(d.Karmada, policy.Spec) &&
			priority(lowered) < priority(policy) && priority(policy) < priority(old) {
			passed = append(passed, policy)
		}
	}
	slices.SortStableFunc(passed, func(a, b *object.Policy) int { return cmp.Compare(priority(b), priority(a)) })
	for _, policy := range passed {
		d.queueOf(policy).Add(policy.ID)
	}
}
