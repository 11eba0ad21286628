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
// Each workload has 200 replicas, spread over some of the clusters or over all.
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
		{"failure", 2_000, 5, "1h", fifthDies},
		{"failure", 2_000, 5, "30d", fifthDies},
		{"quiet", 10_000, 10, "1h", ""},
		{"quiet", 10_000, 10, "30d", ""},
	} {
		b.Run(fmt.Sprintf("%s/%s/spread=%d/workloads=%d", c.name, c.duration, c.spread, c.workloads), func(b *testing.B) {
			dir := b.TempDir()
			writeApps(b, filepath.Join(dir, "apps"), c.workloads, c.spread)
			scenario := filepath.Join(dir, "fleet.yaml")
			require.NoError(b, os.WriteFile(scenario, fmt.Appendf(nil, fleetScenario, c.duration, c.timeline), 0o600))
			benchmarkSim(b, "run", scenario)
		})
	}
}

// benchmarkSim reports the processor time and the peak memory of a command. A verdict of broken is no fault.
func benchmarkSim(b *testing.B, arguments ...string) {
	b.Helper()
	var peakKiB, seconds float64
	for b.Loop() {
		sim := exec.CommandContext(b.Context(), "sim", arguments...)
		output, _ := sim.CombinedOutput()
		require.Contains(b, []int{exitFine, exitBroken}, sim.ProcessState.ExitCode(), "%s", output)
		peakKiB = max(peakKiB, float64(sim.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
		seconds += (sim.ProcessState.UserTime() + sim.ProcessState.SystemTime()).Seconds()
	}
	b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
	b.ReportMetric(peakKiB/1024, "peak-MiB")
}

// BenchmarkStudy times the studies of the fleets in testdata/benchmarks.
func BenchmarkStudy(b *testing.B) {
	for _, command := range []string{"drill regions.yaml", "drill wide.yaml", "explore wide.yaml --seeds 1 --tries 40"} {
		b.Run(command, func(b *testing.B) {
			b.Chdir("../../testdata/benchmarks")
			benchmarkSim(b, strings.Fields(command)...)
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
