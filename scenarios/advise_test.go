package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const threeClusters = "[{name: a, region: east}, {name: b, region: west}, {name: c, region: west}]"

func advisedFleet(clusters, placement string, replicas int, objectives string) string {
	return fmt.Sprintf(`karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}
timing: {podStartup: 15s}
clusters: %s
manifests:
- %s
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
   template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}}}}
- {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {
   resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {replicaScheduling: %s, %s}}}
objectives: [%s]
`, clusters, taintDown, replicas, byRoom, placement, objectives)
}

func TestWhatAnAdviceSays(t *testing.T) {
	const (
		blip    = "{name: blip, disconnect: [{cluster: a}], for: 45s, churn: {created: 0}}"
		nMinus1 = "{name: n-1, lose: cluster, recoverySeconds: '<= 5m'}"
		aThenB  = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]"
	)
	downAtMost := func(seconds string) string {
		return "{name: loss, lose: [{cluster: a}], downtimeSeconds: '<= " + seconds + "'}"
	}
	tried := map[string]bool{}
	for _, c := range []struct {
		name, fleet, only string
		// says are patterns for the Markdown.
		says []string
	}{
		{"no wait is to blame for a floor", advisedFleet(threeClusters, twoTerms, 4, "{name: half, lose: cluster, minServing: '>= 1'}"), "placement",
			[]string{"takes 4 of its 4 pods at once", `Trade-off.*degraded for good, where it was degraded \d`}},
		{"a blip's cause is the eviction, and its cure delays a real failover", advisedFleet(threeClusters, twoTerms, 2, strings.Replace(blip, "45s", "2m", 1)), "flags",
			[]string{"marks a not Ready after .* with no toleration to wait for", `Trade-off.*on losing a: down 2m`}},
		{"a second delay does what the first cannot", advisedFleet(threeClusters, twoTerms, 2, downAtMost("65")+", "+blip), "flags,tolerations",
			[]string{"^With 2 changes", `cluster-failure-threshold \| 30s \| \*\*45s`}},
		{"the nearest answer does no harm under other seeds", advisedFleet(threeClusters, twoTerms, 2, "{name: z, lose: pair, downtimeSeconds: 0}"), "flags,placement",
			[]string{`comes nearest(?s:.*)\| z \|.*down \d.*down \d`}},
		{"duplicates cost pods", advisedFleet(threeClusters, twoTerms, 1, downAtMost("0")), "placement", []string{"before any loss: 2, not 1", "Confirmed under 300 seeds"}},
		{"a workload that never ran", advisedFleet(threeClusters, "clusterAffinity: {labelSelector: {matchLabels: {env: none}}}", 2, nMinus1), "nodes",
			[]string{"has no serving pod even before a loss: cannot be scheduled"}},
		// Two clusters of 20 CPU are left for 50, and a large node in each makes 72.
		{"the large pool of counted clusters", advisedFleet("[{name: m, count: 3, pools: [{name: small, count: 2, cpu: 2}, {name: large, count: 1, cpu: 16, memory: 128Gi}]}]", "", 50, nMinus1), "nodes",
			[]string{"^With 3 more nodes", `each m, pool large \| 1 \| \*\*2`}},
		{"nodes that the scheduler must see", advisedFleet("[{name: a}, {name: b, nodes: {count: 1, cpu: 4, maxCount: 2}}]", aThenB, 12, nMinus1), "nodes",
			[]string{"^With 2 more nodes", `\| the nodes of b \| 1 \| \*\*3`}},
		{"a ConfigMap that stays behind", strings.NewReplacer("image: app,", "image: app, envFrom: [{configMapRef: {name: env}}],",
			"manifests:", "manifests:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: env}}\n- "+
				karmadaPolicy("PropagationPolicy", "env", "resourceSelectors: [{apiVersion: v1, kind: ConfigMap}], placement: {clusterAffinity: {clusterNames: [a]}}"),
		).Replace(advisedFleet(threeClusters, aThenB, 2, downAtMost("90"))), "placement", []string{"^With 1 change", "propagateDeps of PropagationPolicy/default/all"}},
		{"many small nodes for a few large ones", advisedFleet("[{name: a, nodes: {count: 2, cpu: 64, memory: 512Gi}}, {name: b, nodes: {count: 1, cpu: 4}}]", aThenB, 100, nMinus1), "nodes",
			[]string{"^With 24 more nodes"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if (tried[c.only] || strings.Contains(c.only, ",")) && !testsize.Slow() {
				t.Skip("each takes hundreds of runs, so the quick variant has one for each lever alone; set KARMASIM_SLOW_TESTS=1")
			}
			tried[c.only] = true
			t.Parallel()
			s, err := scenarios.Parse("fleet.yaml", []byte(c.fleet))
			require.NoError(t, err)
			advice, err := s.Advise(t.Context(), scenarios.AdviseOptions{Only: strings.Split(c.only, ",")})
			require.NoError(t, err)
			var page strings.Builder
			require.NoError(t, advice.Write(&page, reports.Markdown, reports.View{}))
			for _, pattern := range c.says {
				assert.Regexp(t, pattern, page.String())
			}
		})
	}
}
