//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const fleetScenario = `duration: %s
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}
clusters:
  - {name: member, count: 100, region: [a, b, c, d, e], nodes: {count: 5000}}
manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}]
      taints: [{key: example.com/down, effect: NoExecute}]
  - apps/
timeline: [%s]
`

const fleetApp = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
  labels: {app: app-%[1]d}
spec:
  replicas: 200
  selector:
    matchLabels: {app: app-%[1]d}
  template:
    metadata:
      labels: {app: app-%[1]d}
    spec:
      containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: app-%[1]d
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: app-%[1]d}
  placement:
    clusterAffinity:
      clusterNames: [%[2]s]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
`

// BenchmarkFleet times the whole program, from reading files to the report, on 100 clusters of 5,000 nodes.
// Each workload has 200 replicas, spread over 10 of the clusters or over all.
func BenchmarkFleet(b *testing.B) {
	const fifthDies = "{at: 1m, fail: {region: a}}"
	for _, c := range []struct {
		name               string
		workloads, spread  int
		duration, timeline string
	}{
		{"failure", 1_000, 10, "1h", fifthDies},
		{"failure", 10_000, 10, "1h", fifthDies},
		{"failure", 100_000, 10, "1h", fifthDies},
		{"failure", 1_000, 100, "1h", fifthDies},
		{"failure", 10_000, 100, "1h", fifthDies},
		{"failure", 100_000, 100, "1h", fifthDies},
		{"quiet", 10_000, 10, "1h", ""},
		{"quiet", 10_000, 10, "30d", ""},
	} {
		b.Run(fmt.Sprintf("%s/%s/spread=%d/workloads=%d", c.name, c.duration, c.spread, c.workloads), func(b *testing.B) {
			dir := b.TempDir()
			writeApps(b, filepath.Join(dir, "apps"), c.workloads, c.spread)
			scenario := filepath.Join(dir, "fleet.yaml")
			require.NoError(b, os.WriteFile(scenario, fmt.Appendf(nil, fleetScenario, c.duration, c.timeline), 0o600))
			var peakKiB float64
			for b.Loop() {
				sim := exec.CommandContext(b.Context(), "sim", "run", scenario)
				output, err := sim.CombinedOutput()
				require.NoError(b, err, "%s", output)
				peakKiB = max(peakKiB, float64(sim.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
			}
			b.ReportMetric(peakKiB/1024, "peak-MiB")
		})
	}
}

func writeApps(b *testing.B, dir string, workloads, spread int) {
	b.Helper()
	const perFile = 100
	require.NoError(b, os.Mkdir(dir, 0o700))
	for first := 0; first < workloads; first += perFile {
		var text []byte
		for i := first; i < first+perFile; i++ {
			var clusters []string
			for k := 0; spread < 100 && k < spread; k++ {
				clusters = append(clusters, fmt.Sprintf("member-%d", (i+11*k)%100+1))
			}
			text = fmt.Appendf(text, fleetApp, i, strings.Join(clusters, ", "))
		}
		require.NoError(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%06d.yaml", first)), text, 0o600))
	}
}
