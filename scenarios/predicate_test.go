package scenarios_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

// The step with `when` changes nothing that the tests read. Cluster a is dead from 20 s to 90 s.
const waitingStep = `duration: 3m
clusters: [{name: a}, {name: b}, {name: spare}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement: {clusterAffinity: {clusterNames: [a, b]}}
timeline:
  - {at: 20s, fail: a}
  - {at: 90s, recover: a}
  - {at: 2m, scale: {workload: web, replicas: 3}}
  - {at: 0s, when: {%[1]s, %[2]s}, metricsOutage: spare}
expect: {%[1]s, eventually: {%[2]s}}
`

func TestWhenAndExpectReadATestAlike(t *testing.T) {
	for _, c := range []struct{ subject, test string }{
		{"workload: web", `serving: "< 4"`},
		{"workload: web", "serving: {b: 2}"},
		{"workload: web", "serving: {a: 0, b: 2}"},
		{"workload: web", "replicas: 3, deployed: {a: 3, b: 3}, evicting: []"},
		{"workload: web", `scheduled: "= 6", pending: 0, finished: 0`},
		{"workload: web, cluster: b", `serving: ">2"`},
		{"cluster: a", "ready: no"},
		{"cluster: a", `taints: ["cluster.karmada.io/not-ready:NoSchedule"]`},
		{"cluster: a", `state: up, taints: "!= 0"`},
	} {
		scenario, err := scenarios.Parse("s.yaml", fmt.Appendf(nil, waitingStep, c.subject, c.test))
		require.NoError(t, err, c)
		result, err := scenario.Run()
		require.NoError(t, err, c)
		require.True(t, result.OK(), c)
		var played time.Duration
		for _, step := range result.Trace().Steps {
			if step.Text == "spare stops serving metrics" {
				played = step.At.Round(time.Millisecond)
			}
		}
		require.Positive(t, played, c)
		assert.Regexp(t, " at "+played.String()+"$|^$", withSeconds(result.Verdicts()[0].Actual), c)
	}
}

// withSeconds writes a whole minute as package time does.
func withSeconds(actual string) string {
	if actual[len(actual)-1] == 'm' {
		return actual + "0s"
	}
	return actual
}
