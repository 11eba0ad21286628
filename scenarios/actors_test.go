package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model"
	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios/internal/load"
)

// This file has what the tests of the GitOps tools and of the autoscalers share.

// stage is a scenario of two clusters, as lines of YAML.
type stage struct {
	top              string
	objects, actions []string
}

func (s stage) world(t testing.TB) *api.World {
	t.Helper()
	text := s.top + "\nmanifests: [" + strings.Join(s.objects, ", ") + "]\ntimeline: [" + strings.Join(s.actions, ", ") + "]\n"
	if !strings.Contains(s.top, "clusters:") {
		text += "clusters: [{name: member1}, {name: member2}]\n"
	}
	loaded, err := load.Bytes("stage.yaml", []byte(text), nil)
	require.NoError(t, err)
	return loaded.World
}

func (s stage) play(t testing.TB) staged { return playWorld(t, s.world(t), 1) }

// staged is a run with its events.
type staged struct{ *trace.Trace }

func playWorld(t testing.TB, world *api.World, seed uint64) staged {
	t.Helper()
	run, err := model.Run(world, model.Options{Seed: seed, Events: true})
	require.NoError(t, err)
	return staged{run}
}

func (s staged) all(reason trace.Reason) (events []trace.Event) {
	for _, event := range s.Events {
		if event.Reason == reason {
			events = append(events, event)
		}
	}
	return events
}

func (s staged) details(reason trace.Reason) (details []string) {
	for _, event := range s.all(reason) {
		details = append(details, strings.Replace(event.Detail, "/default/", "/", 1))
	}
	return details
}

// counts lists the replicas of the first workload, in order.
func (s staged) counts() (counts []int32) {
	for _, point := range s.Workloads[0].Replicas {
		counts = append(counts, point.Value)
	}
	return counts
}

// countedAt returns when the first workload got its n-th count, in seconds.
func (s staged) countedAt(n int) float64 { return s.Workloads[0].Replicas[n].At.Seconds() }

// deployedAt returns the first workload's count in each member at a time.
func (s staged) deployedAt(at time.Duration) (counts [2]int32) {
	for _, change := range s.Workloads[0].Deployed {
		if change.At <= at {
			counts[change.Cluster] = max(change.Count, 0)
		}
	}
	return counts
}

func (s staged) codes() (codes []string) {
	for _, warning := range s.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

// stagedWorkload is a Deployment or StatefulSet. The name may be followed by more metadata, and a count below 0 is left out.
func stagedWorkload(kind, name string, replicas int) string {
	count := ""
	if replicas >= 0 {
		count = fmt.Sprintf("replicas: %d, ", replicas)
	}
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%sselector: {matchLabels: {app: a}},
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m, memory: 100Mi}}}]}}}}`,
		kind, name, count)
}

func stagedWeb(replicas int) string { return stagedWorkload("Deployment", "web", replicas) }

// stagedPolicy divides the workload web by static weights. The name may be followed by more metadata, and spec holds more fields.
func stagedPolicy(name string, first, second int, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %s}, spec: {%s
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}, {apiVersion: apps/v1, kind: StatefulSet, name: web}],
  placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [
    {targetCluster: {clusterNames: [member1]}, weight: %d}, {targetCluster: {clusterNames: [member2]}, weight: %d}]}}}}}`,
		name, spec, first, second)
}

func stagedApply(at, options string, objects ...string) string {
	return fmt.Sprintf("{at: %s, apply: {manifests: [%s], %s}}", at, strings.Join(objects, ", "), options)
}
