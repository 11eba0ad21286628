// Package overridemanager applies override policies to what is sent to a cluster.
//
// Upstream: pkg/util/overridemanager/overridemanager.go
package overridemanager

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// Manager serves one controller.
type Manager struct {
	*control.Context
	policies *machinery.Cache[*object.OverridePolicy]
	clusters *machinery.Cache[*object.Cluster]
	index    selection.Index
}

// Rule is one rule of a policy.
type Rule struct {
	policy     *api.OverridePolicy
	overriders *api.Overriders
}

// New returns a manager that follows the process's policies.
func New(p *control.Process) *Manager {
	m := &Manager{Context: p.Context, policies: control.CacheOf[*object.OverridePolicy](p), clusters: control.CacheOf[*object.Cluster](p)}
	m.policies.On(func(old, updated *object.OverridePolicy) {
		if updated != nil && machinery.SpecChanged(old, updated) {
			m.index.AddPolicy(updated.ID, updated.Spec.ResourceSelectors)
		}
	})
	return m
}

// Applies reports whether a policy selects a template.
func Applies(policy *api.OverridePolicy, template *api.Meta) bool {
	return (policy.Namespace == "" || policy.Namespace == template.Namespace) &&
		(len(policy.ResourceSelectors) == 0 || api.Selects(policy.ResourceSelectors, template) != api.NoMatch)
}

// PoliciesFor lists the policies in the order in which they apply. The last write wins.
// Upstream: getOverridersFromOverridePolicies
func (m *Manager) PoliciesFor(template *api.Meta) (policies []*api.OverridePolicy) {
	for _, id := range m.index.Policies(template) {
		if policy := m.policies.Get(id); policy != nil && Applies(policy.Spec, template) {
			policies = append(policies, policy.Spec)
		}
	}
	slices.SortFunc(policies, func(a, b *api.OverridePolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(specificity(a, template), specificity(b, template)),
			cmp.Compare(a.Name, b.Name))
	})
	return policies
}

func specificity(policy *api.OverridePolicy, template *api.Meta) api.Specificity {
	return max(api.MatchesKind, api.Selects(policy.ResourceSelectors, template))
}

// Apply selects the namespaced policies by the labels that the cluster-wide ones have left. It returns the rules that it has applied.
// Upstream: ApplyOverridePolicies
func (m *Manager) Apply(pass *machinery.Pass, manifest *object.Manifest,
	policies []*api.OverridePolicy, cluster object.ID) ([]Rule, error) {
	if len(policies) == 0 {
		return nil, nil
	}
	record := m.clusters.Get(cluster)
	if record == nil {
		return nil, object.ErrClusterGone
	}
	rules := m.rulesFor(record, policies, "")
	if namespace := manifest.Spec.Namespace; namespace != "" {
		if len(rules) > 0 {
			sofar, err := m.override(manifest, record, rules)
			if err != nil {
				return nil, err
			}
			if !maps.Equal(sofar.Labels, manifest.Spec.Labels) {
				policies = m.PoliciesFor(&sofar.Meta)
			}
		}
		rules = append(rules, m.rulesFor(record, policies, namespace)...)
	}
	if len(rules) == 0 {
		return nil, nil
	}
	for range rules {
		pass.Post("ApplyOverridePolicySucceed", "template")
	}
	overridden, err := m.override(manifest, record, rules)
	if err != nil {
		return nil, err
	}
	// A template cannot say that its share of the completions is 0.
	if manifest.Completions > 0 || overridden.Job.Completions != manifest.Spec.Job.Completions {
		manifest.Completions = overridden.Job.Completions
	}
	manifest.Spec, manifest.Replicas = overridden, overridden.Replicas
	return rules, nil
}

// rulesFor lists the rules for a cluster in the policies of one namespace, or of none.
func (m *Manager) rulesFor(cluster *object.Cluster, policies []*api.OverridePolicy, namespace string) (rules []Rule) {
	for _, policy := range policies {
		for _, rule := range policy.Rules {
			if policy.Namespace == namespace && rule.TargetCluster.Matches(&cluster.Cluster, m.Release) {
				rules = append(rules, Rule{policy, rule.Overriders})
			}
		}
	}
	return rules
}

// override warns of a failure.
func (m *Manager) override(manifest *object.Manifest, cluster *object.Cluster, rules []Rule) (*api.Template, error) {
	overridden, err := m.edit(manifest, rules)
	if err != nil {
		m.Warn(warn.OverrideFails, fmt.Sprintf("an override of %s for %s fails, so Karmada sends nothing new there: %v", manifest.Spec.Ref, cluster.Name, err))
	}
	return overridden, err
}

// edit shows the overriders the template with its claim and its shares.
func (m *Manager) edit(manifest *object.Manifest, rules []Rule) (*api.Template, error) {
	seen := *manifest.Spec
	seen.Job.Completions = cmp.Or(manifest.Completions, seen.Job.Completions)
	seen.ClaimedBy = api.Ref{}
	if manifest.Claim.Held() {
		seen.ClaimedBy = m.PolicyNames.Ref(manifest.Claim.Policy)
	}
	overriders := make([]*api.Overriders, len(rules))
	for i := range rules {
		overriders[i] = rules[i].overriders
	}
	return m.Editor.Override(&seen, manifest.Replicas, overriders)
}
