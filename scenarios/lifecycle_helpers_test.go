package scenarios_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

// This file has what the tests of policies, dispatch, Pull mode and steps share.

const (
	selectsWeb     = `resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]`
	taintWhileDown = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {` +
		`addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False", Unknown]}], ` +
		`removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}], taints: [{key: example.com/down, effect: NoExecute}]}}`
	evictsOnTaints = `featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}`
	threeClusters  = `{name: a}, {name: b}, {name: c}`
	atLast         = math.MaxFloat64
)

// perCluster is a series' value at one time.
type perCluster = map[string]int32

func karmadaPolicy(kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}`, kind, name, spec)
}

func onlyIn(clusters string) string { return "clusterAffinity: {clusterNames: [" + clusters + "]}" }

// webTo is a PropagationPolicy that duplicates web to some clusters.
func webTo(name, clusters string, more ...string) string {
	return karmadaPolicy("PropagationPolicy", name, selectsWeb+", placement: {"+onlyIn(clusters)+"}, "+strings.Join(more, ", "))
}

func replicasRule(clusters string, replicas int) string {
	return fmt.Sprintf(`{targetCluster: {clusterNames: [%s]}, overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: %d}]}}`, clusters, replicas)
}

func applyAt(at string, objects ...string) string {
	return stagedApply(at, "tool: kubectl", objects...)
}

func patchAt(at, object, spec string) string {
	return fmt.Sprintf(`{at: %s, patch: {object: %s, merge: {spec: {%s}}}}`, at, object, spec)
}

// webStory has web, of two replicas, on three clusters. The objects come after it.
func webStory(objects ...string) schedulingStory {
	return schedulingStory{clusters: threeClusters, manifests: append([]string{oneCPUPods("web", 2)}, objects...)}
}

func (s schedulingStory) then(steps ...string) schedulingStory {
	s.timeline = append(s.timeline[:len(s.timeline):len(s.timeline)], steps...)
	return s
}

func (r schedulingRun) valueAt(series []trace.Change, seconds float64) perCluster {
	counts := perCluster{}
	for _, change := range series {
		if change.At.Seconds() > seconds {
			break
		}
		name := r.Clusters[change.Cluster].Name
		if counts[name] = change.Count; change.Count == trace.None {
			delete(counts, name)
		}
	}
	return counts
}

func (r schedulingRun) copiesOf(name string, seconds float64) perCluster {
	return r.valueAt(r.Workloads[r.workload(name)].Deployed, seconds)
}

func (r schedulingRun) podsOf(name string, seconds float64) perCluster {
	return r.valueAt(r.Workloads[r.workload(name)].Serving, seconds)
}

// timesOf lists when events of a reason happened in a cluster or, with no name, anywhere.
func (r schedulingRun) timesOf(reason trace.Reason, cluster string) (seconds []float64) {
	for _, event := range r.Events {
		if event.Reason == reason && (cluster == "" || event.Cluster != trace.None && r.Clusters[event.Cluster].Name == cluster) {
			seconds = append(seconds, event.At.Seconds())
		}
	}
	return seconds
}

// onceBetween requires exactly one such event, within the bounds.
func (r schedulingRun) onceBetween(t *testing.T, reason trace.Reason, cluster string, earliest, latest float64) float64 {
	t.Helper()
	times := r.timesOf(reason, cluster)
	require.Len(t, times, 1, "%s in %q", reason, cluster)
	require.True(t, earliest <= times[0] && times[0] <= latest, "%s in %q at %.3f s, outside %g to %g s", reason, cluster, times[0], earliest, latest)
	return times[0]
}

// forSeeds plays a story with several seeds, for bounds that must hold at any phase of the polls.
func (s schedulingStory) forSeeds(t *testing.T, check func(schedulingRun), settings ...string) {
	t.Helper()
	for seed := 1; seed <= 8; seed++ {
		check(s.play(t, append([]string{fmt.Sprint("seed=", seed)}, settings...)...))
	}
}
