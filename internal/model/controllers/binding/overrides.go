package binding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// Upstream: newOverridePolicyFunc
func (c *controller) overrideChanged(old, updated *object.OverridePolicy) {
	if !machinery.SpecChanged(old, updated) {
		return
	}
	if updated != nil {
		c.overrideIndex.AddPolicy(updated.ID, updated.Spec.ResourceSelectors)
	}
	for _, policy := range [...]*object.OverridePolicy{old, updated} {
		if policy == nil {
			continue
		}
		for _, id := range c.bindingIndex.Objects(policy.Spec.ResourceSelectors) {
			if b := c.bindings.Get(id); b != nil && applies(policy.Spec, b.Source) {
				c.queue.Add(id)
			}
		}
	}
}

func applies(policy *api.OverridePolicy, template *api.Template) bool {
	return (policy.Namespace == "" || policy.Namespace == template.Namespace) &&
		(len(policy.ResourceSelectors) == 0 || api.Selects(policy.ResourceSelectors, &template.Meta) != api.NoMatch)
}

// overridesFor lists the policies in the order in which they apply. The last write wins.
// Upstream: getOverridersFromOverridePolicies
func (c *controller) overridesFor(template *api.Template) (policies []*api.OverridePolicy) {
	for _, id := range c.overrideIndex.Policies(&template.Meta) {
		if policy := c.overrides.Get(id); policy != nil && applies(policy.Spec, template) {
			policies = append(policies, policy.Spec)
		}
	}
	specificity := func(policy *api.OverridePolicy) api.Specificity {
		return max(api.MatchesKind, api.Selects(policy.ResourceSelectors, &template.Meta))
	}
	slices.SortFunc(policies, func(a, b *api.OverridePolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(specificity(a), specificity(b)),
			cmp.Compare(a.Name, b.Name))
	})
	return policies
}

func (c *controller) applyOverridePolicies(pass *machinery.Pass, manifest *object.Manifest,
	policies []*api.OverridePolicy, cluster object.ID) error {
	if len(policies) == 0 {
		return nil
	}
	record := c.clusters.Get(cluster)
	if record == nil {
		return object.ErrClusterGone
	}
	var overriders []*api.Overriders
	for _, policy := range policies {
		for _, rule := range policy.Rules {
			if rule.TargetCluster.Matches(&record.Cluster, c.Release) {
				overriders = append(overriders, rule.Overriders)
			}
		}
	}
	if len(overriders) == 0 {
		return nil
	}
	for range overriders {
		pass.Post("ApplyOverridePolicySucceed", "template")
	}
	overridden, err := c.Editor.Override(manifest.Spec, manifest.Replicas, overriders)
	if err != nil {
		c.Warn(warn.OverrideFails, fmt.Sprintf("an override of %s for %s fails, so Karmada sends nothing new there: %v",
			manifest.Spec.Ref, record.Name, err))
		return err
	}
	if overridden.Job.Completions != manifest.Spec.Job.Completions {
		manifest.Completions = overridden.Job.Completions
	}
	manifest.Spec, manifest.Replicas = overridden, overridden.Replicas
	return nil
}
