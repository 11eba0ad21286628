package detector

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

var (
	web = &api.Template{Meta: api.Meta{
		Ref: api.Ref{Kind: "Deployment", Namespace: "shop", Name: "web"}, APIVersion: "apps/v1", Labels: map[string]string{"tier": "1"},
	}}

	byKind      = api.ResourceSelector{APIVersion: "apps/v1", Kind: "Deployment"}
	byLabel     = api.ResourceSelector{APIVersion: "apps/v1", Kind: "Deployment", LabelSelector: &api.LabelSelector{MatchLabels: web.Labels}}
	byName      = api.ResourceSelector{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}
	byBareName  = api.ResourceSelector{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	byOtherName = api.ResourceSelector{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "db"}
	byOtherAPI  = api.ResourceSelector{APIVersion: "apps/v2", Kind: "Deployment", Namespace: "shop", Name: "web"}
)

// policyOf is a ClusterPropagationPolicy if the namespace is empty.
func policyOf(namespace, name string, priority int32, selector api.ResourceSelector) *api.PropagationPolicy {
	p := &api.PropagationPolicy{Spec: api.PropagationSpec{Priority: priority, ResourceSelectors: []api.ResourceSelector{selector}}}
	p.Ref = api.Ref{Kind: "PropagationPolicy", Namespace: namespace, Name: name}
	if namespace == "" {
		p.Kind = "ClusterPropagationPolicy"
	}
	return p
}

func TestOutranks(t *testing.T) {
	for name, c := range map[string]struct{ winner, loser *api.PropagationPolicy }{
		"a namespaced policy, whatever the priority": {policyOf("shop", "b", 0, byKind), policyOf("", "a", 9, byName)},
		"priority before specificity":                {policyOf("shop", "b", 1, byKind), policyOf("shop", "a", 0, byName)},
		"a name before a label":                      {policyOf("shop", "b", 0, byName), policyOf("shop", "a", 0, byLabel)},
		"a label before a kind":                      {policyOf("shop", "b", 0, byLabel), policyOf("shop", "a", 0, byKind)},
		"the policy's name last":                     {policyOf("shop", "a", 0, byName), policyOf("shop", "b", 0, byName)},
		"a rival that selects another":               {policyOf("", "b", 0, byKind), policyOf("shop", "a", 9, byOtherName)},
		"a rival of another namespace":               {policyOf("", "b", 0, byKind), policyOf("bank", "a", 9, byName)},
	} {
		assert.True(t, Outranks(c.winner, c.loser, web), name)
		assert.False(t, Outranks(c.loser, c.winner, web), name)
	}
	assert.True(t, Outranks(policyOf("", "a", 0, byKind), nil, web))
	assert.False(t, Outranks(policyOf("", "a", 0, byOtherName), nil, web))
}

func TestPreempts(t *testing.T) {
	namespaced, clusterWide := policyOf("shop", "holder", 5, byKind), policyOf("", "holder", 5, byKind)
	for name, c := range map[string]struct {
		policy, holder *api.PropagationPolicy
		gateOff, never bool
		want           bool
	}{
		"a higher priority":                      {policy: policyOf("shop", "a", 6, byName), holder: namespaced, want: true},
		"an equal priority":                      {policy: policyOf("shop", "a", 5, byName), holder: namespaced},
		"the gate is off":                        {policy: policyOf("shop", "a", 6, byName), holder: namespaced, gateOff: true},
		"preemption: Never":                      {policy: policyOf("shop", "a", 6, byName), holder: namespaced, never: true},
		"namespaced from cluster-wide":           {policy: policyOf("shop", "a", 0, byName), holder: clusterWide, want: true},
		"cluster-wide from namespaced":           {policy: policyOf("", "a", 9, byName), holder: namespaced},
		"cluster-wide from cluster-wide":         {policy: policyOf("", "a", 9, byName), holder: clusterWide, want: true},
		"a selector without the namespace":       {policy: policyOf("", "a", 9, byBareName), holder: clusterWide},
		"a selector that names another template": {policy: policyOf("shop", "a", 9, byOtherName), holder: namespaced},
		"a selector of another API version":      {policy: policyOf("shop", "a", 9, byOtherAPI), holder: namespaced},
	} {
		if !c.never {
			c.policy.Spec.Preemption = "Always"
		}
		karmada := &api.Karmada{Gates: api.Gates{PropagationPolicyPreemption: !c.gateOff}}
		assert.Equal(t, c.want, Preempts(karmada, c.policy, c.holder, web), name)
	}
}

func TestSkips(t *testing.T) {
	karmada := &api.Karmada{}
	assert.False(t, Skips(karmada, web), "an installation made by hand has no such flags")
	karmada.Manager.Skips = func(object *api.Meta) bool { return object.Namespace == "shop" }
	assert.True(t, Skips(karmada, web))
	assert.False(t, Skips(karmada, &api.Template{}))
}
