package lever_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
)

var web = []string{"Deployment/default/web"}

func fleetOf(t *testing.T, top, placement string) lever.Fleet {
	s, err := load.Bytes(t.Context(), "fleet.yaml", fmt.Appendf(nil, `%s
manifests:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
   template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
- {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web.v1},
   spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {%s}}}
`, top, placement), nil)
	require.NoError(t, err)
	return lever.Fleet{Scenario: s}
}

func TestASpreadKeepsAServiceBesideItsPods(t *testing.T) {
	fleet := fleetOf(t, "clusters: [{name: a, count: 2, region: e}, {name: b, region: w}]", "replicaScheduling: {replicaSchedulingType: Divided}")
	assert.Contains(t, fleet.Spread(web).At(1)[0].Value, `{"maxGroups":2,"minGroups":2,"spreadByField":"cluster"}`)
	var err error
	fleet.Scenario, err = fleet.With(t.Context(), load.Variant{Settings: []load.Setting{
		{Path: `manifests.PropagationPolicy/web\.v1.spec.resourceSelectors.-`, Value: "{apiVersion: v1, kind: Service}"},
	}})
	require.NoError(t, err)
	assert.Contains(t, fleet.Spread(web).At(1)[0].Value, `{"maxGroups":3,"minGroups":2,"spreadByField":"cluster"}`)
}

func TestLevers(t *testing.T) {
	const (
		two       = "clusters: [{name: a, region: e}, {name: b, region: w}]"
		placement = `manifests.PropagationPolicy/default/web\.v1.spec.placement`
		notReady  = `{"effect":"NoExecute","key":"cluster.karmada.io/not-ready","operator":"Exists","tolerationSeconds":`
	)
	shorter := func(f lever.Fleet) lever.Lever { return f.Tolerations(web, lever.Down) }
	quicker := func(flag string) func(lever.Fleet) lever.Lever {
		return func(f lever.Fleet) lever.Lever { return f.Flag(flag, lever.Quicker(flag)) }
	}
	for _, c := range []struct {
		name, top, placement string
		lever                func(lever.Fleet) lever.Lever
		// first has the settings of the first rung.
		first []string
	}{
		{"a rate", two, "", quicker("resource-eviction-rate"), []string{"karmada.flags.resource-eviction-rate=0.6"}},
		{"a flag that the release lacks", two + "\nkarmada: {version: v1.15}", "", quicker("resource-eviction-rate"), nil},
		{"a time as it is spelled", two + "\nkarmada: {flags: {--cluster_failure_threshold: 1m}}", "", quicker("cluster-failure-threshold"),
			[]string{"karmada.flags.--cluster_failure_threshold=55s"}},
		{"a component's own value", two + "\nkarmada: {flags: {controller-manager: {kube-api-qps: 20}}}", "", quicker("kube-api-qps"),
			[]string{"karmada.flags.controller-manager.kube-api-qps=25"}},
		{"a timed toleration", two, "clusterTolerations: [{key: other}, {key: down, effect: NoExecute, tolerationSeconds: 60}]", shorter,
			[]string{placement + ".clusterTolerations.1.tolerationSeconds=55"}},
		{"a toleration of everything", two, "clusterTolerations: [{operator: Exists}]", shorter,
			[]string{placement + ".clusterTolerations=[" + notReady + `82800},{"operator":"Exists"}]`}},
		{"the webhook's toleration", two + "\nkarmada: {version: v1.14}", "", shorter, []string{placement + ".clusterTolerations=[" + notReady + "290}]"}},
		{"no toleration to shorten", two, "", shorter, nil},
		{"no cluster to add", two, "", func(f lever.Fleet) lever.Lever { return f.FurtherTerm(web) }, nil},
		{"a further term", two, "clusterAffinity: {clusterNames: [a]}", func(f lever.Fleet) lever.Lever { return f.FurtherTerm(web) },
			[]string{placement + `={"clusterAffinities":[{"affinityName":"primary","clusterNames":["a"]},` +
				`{"affinityName":"fallback","fieldSelector":{"matchExpressions":[{"key":"region","operator":"In","values":["w"]}]}}]}`}},
		{"counted clusters and pools", "clusters: [{name: n, count: 1}, {name: p, pools: [{name: x, count: 1}, {name: y, count: 1, maxCount: 5}]}]", "",
			func(f lever.Fleet) lever.Lever { return f.Nodes(func(*api.Cluster) bool { return true }) },
			[]string{"clusters.n-1.nodes.count=4", "clusters.p.pools.0.count=2", "clusters.p.pools.1.count=2", "clusters.p.pools.1.maxCount=6"}},
		{"pools of counted clusters", "clusters: [{name: 'n{i}', count: 2, pools: [{name: x, count: 1}, {name: y, count: 5}]}]", "",
			func(f lever.Fleet) lever.Lever { return f.Nodes(func(*api.Cluster) bool { return true }) },
			[]string{"clusters.n1.nodes.count=2", "clusters.n2.nodes.count=2", "clusters.n{i}.pools.1.count=6"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			fleet := fleetOf(t, c.top, c.placement)
			l := c.lever(fleet)
			var first []string
			if len(l.Dials) > 0 {
				for _, setting := range lever.Settings(l.At(1)) {
					first = append(first, setting.Path+"="+setting.Value)
				}
				for _, rung := range []int{1, l.Rungs} {
					_, err := fleet.With(t.Context(), load.Variant{Settings: lever.Settings(l.At(rung))})
					assert.NoError(t, err)
				}
			}
			assert.Equal(t, c.first, first)
		})
	}
}
