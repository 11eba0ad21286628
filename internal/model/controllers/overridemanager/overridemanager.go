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
	specificity := func(policy *api.OverridePolicy) api.Specificity {
		return max(api.MatchesKind, api.Selects(policy.ResourceSelectors, template))
	}
	slices.SortFunc(policies, func(a, b *api.OverridePolicy) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(specificity(a), specificity(b)),
			cmp.Compare(a.Name, b.Name))
	})
	return policies
}

// Apply selects the namespaced policies by the labels that the cluster-wide ones have left.
// Upstream: ApplyOverridePolicies
func (m *Manager) Apply(pass *machinery.Pass, manifest *object.Manifest,
	policies []*api.OverridePolicy, cluster object.ID) error {
	if len(policies) == 0 {
		return nil
	}
	record := m.clusters.Get(cluster)
	if record == nil {
		return object.ErrClusterGone
	}
	overriders := m.overridersFor(record, policies, "")
	if namespace := manifest.Spec.Namespace; namespace != "" {
		if len(overriders) > 0 {
			sofar, err := m.override(manifest, record, overriders)
			if err != nil {
				return err
			}
			if !maps.Equal(sofar.Labels, manifest.Spec.Labels) {
				policies = m.PoliciesFor(&sofar.Meta)
			}
		}
		overriders = append(overriders, m.overridersFor(record, policies, namespace)...)
	}
	if len(overriders) == 0 {
		return nil
	}
	for range overriders {
		pass.Post("ApplyOverridePolicySucceed", "template")
	}
	overridden, err := m.override(manifest, record, overriders)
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
func (m *Manager) overridersFor(cluster *object.Cluster, policies []*api.OverridePolicy, namespace string) (overriders []*api.Overriders) {
	for _, policy := range policies {
		for _, rule := range policy.Rules {
			if policy.Namespace == namespace && rule.TargetCluster.Matches(&cluster.Cluster, m.Release) {
				overriders = append(overriders, rule.Overriders)
			}
		}
	}
	return overriders
}

// override shows the overriders the template with its claim and its shares.
func (m *Manager) override(manifest *object.Manifest, cluster *object.Cluster, overriders []*api.Overriders) (*api.Template, error) {
	seen := *manifest.Spec
	seen.Job.Completions = cmp.Or(manifest.Completions, seen.Job.Completions)
	seen.ClaimedBy = api.Ref{}
	if manifest.Claim.Held() {
		seen.ClaimedBy = m.PolicyNames.Ref(manifest.Claim.Policy)
	}
	overridden, err := m.Editor.Override(&seen, manifest.Replicas, overriders)
	if err != nil {
		m.Warn(warn.OverrideFails, fmt.Sprintf("an override of %s for %s fails, so Karmada sends nothing new there: %v", seen.Ref, cluster.Name, err))
	}
	return overridden, err
}
