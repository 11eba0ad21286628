package binding

import (
	"cmp"
	"fmt"
	"maps"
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
			if b := c.bindings.Get(id); b != nil && applies(policy.Spec, &b.Source.Meta) {
				c.queue.Add(id)
			}
		}
	}
}

func applies(policy *api.OverridePolicy, template *api.Meta) bool {
	return (policy.Namespace == "" || policy.Namespace == template.Namespace) &&
		(len(policy.ResourceSelectors) == 0 || api.Selects(policy.ResourceSelectors, template) != api.NoMatch)
}

// overridesFor lists the policies in the order in which they apply. The last write wins.
// Upstream: getOverridersFromOverridePolicies
func (c *controller) overridesFor(template *api.Meta) (policies []*api.OverridePolicy) {
	for _, id := range c.overrideIndex.Policies(template) {
		if policy := c.overrides.Get(id); policy != nil && applies(policy.Spec, template) {
			policies = append(policies, policy.Spec)
		}
	}
	specificity := func(policy *api.OverridePolicy) api.Specificity {
		return max(api.MatchesKind, api.Selects(policy.ResourceSelectors, template))
	}
	slices.SortFunc(policies, func(a, b *api.OverridePolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(specificity(a), specificity(b)),
			cmp.Compare(a.Name, b.Name))
	})
	return policies
}

// applyOverridePolicies selects the namespaced policies by the labels that the cluster-wide ones have left.
// Upstream: ApplyOverridePolicies
func (c *controller) applyOverridePolicies(pass *machinery.Pass, manifest *object.Manifest,
	policies []*api.OverridePolicy, cluster object.ID) error {
	if len(policies) == 0 {
		return nil
	}
	record := c.clusters.Get(cluster)
	if record == nil {
		return object.ErrClusterGone
	}
	overriders := c.overridersFor(record, policies, "")
	if namespace := manifest.Spec.Namespace; namespace != "" {
		if len(overriders) > 0 {
			sofar, err := c.override(manifest, record, overriders)
			if err != nil {
				return err
			}
			if !maps.Equal(sofar.Labels, manifest.Spec.Labels) {
				policies = c.overridesFor(&sofar.Meta)
			}
		}
		overriders = append(overriders, c.overridersFor(record, policies, namespace)...)
	}
	if len(overriders) == 0 {
		return nil
	}
	for range overriders {
		pass.Post("ApplyOverridePolicySucceed", "template")
	}
	overridden, err := c.override(manifest, record, overriders)
	if err != nil {
		return err
	}
	// A template cannot say that its share of the completions is 0.
	if manifest.Completions > 0 || overridden.Job.Completions != manifest.Spec.Job.Completions {
		manifest.Completions = overridden.Job.Completions
	}
	manifest.Spec, manifest.Replicas = overridden, overridden.Replicas
	return nil
}

// overridersFor lists the rules for a cluster in the policies of one namespace, or of none.
func (c *controller) overridersFor(cluster *object.Cluster, policies []*api.OverridePolicy, namespace string) (overriders []*api.Overriders) {
	for _, policy := range policies {
		for _, rule := range policy.Rules {
			if policy.Namespace == namespace && rule.TargetCluster.Matches(&cluster.Cluster, c.Release) {
				overriders = append(overriders, rule.Overriders)
			}
		}
	}
	return overriders
}

// override shows the overriders the template with its claim and its shares.
func (c *controller) override(manifest *object.Manifest, cluster *object.Cluster, overriders []*api.Overriders) (*api.Template, error) {
	seen := *manifest.Spec
	seen.Job.Completions = cmp.Or(manifest.Completions, seen.Job.Completions)
	seen.ClaimedBy = api.Ref{}
	if manifest.Claim.Held() {
		seen.ClaimedBy = c.PolicyNames.Ref(manifest.Claim.Policy)
	}
	overridden, err := c.Editor.Override(&seen, manifest.Replicas, overriders)
	if err != nil {
		c.Warn(warn.OverrideFails, fmt.Sprintf("an override of %s for %s fails, so Karmada sends nothing new there: %v", seen.Ref, cluster.Name, err))
	}
	return overridden, err
}
