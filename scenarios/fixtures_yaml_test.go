package scenarios_test

import (
	"fmt"
	"strings"
)

// The strategies, as parts of a placement.
const (
	placeAggregated = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}`
	placeEvenly     = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}`
	placeByRoom     = `replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}`
)

const (
	selectsWeb     = `resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]`
	taintWhileDown = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {` +
		`addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False", Unknown]}], ` +
		`removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}], taints: [{key: example.com/down, effect: NoExecute}]}}`
	threeClusters = `{name: a}, {name: b}, {name: c}`
)

// Pieces of scenarios, for the tests of eviction.
const (
	evictionOn = `featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}`
	drainA     = `{at: 10s, taint: {cluster: a, key: drain, effect: NoExecute}}`
	crashInA   = `{at: 10s, crash: {workload: web, cluster: a}}`

	aThenB        = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}], ` + placeEvenly
	splitOverAB   = `clusterAffinity: {clusterNames: [a, b]}, ` + placeEvenly
	copiedToAB    = `clusterAffinity: {clusterNames: [a, b]}`
	confinedToA   = `clusterAffinity: {clusterNames: [a]}, ` + placeEvenly
	purgeDirectly = `failover: {cluster: {purgeMode: Directly}}`
)

// Pieces of scenarios, for the tests of traps, drills, previews and explanations.
const (
	twoClusters = "clusters: [{name: a, region: east}, {name: b, region: west}]\n"
	switchesOn  = "karmada: {" + evictionOn + "}\n"
	taintOnLoss = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {taints: [{key: down, effect: NoExecute}], ` +
		`addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]}}`
	firstAThenB = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}], ` + placeAggregated
)

// oneCPUPods is a Deployment of the group shop whose pods each ask for one CPU.
func oneCPUPods(name string, replicas int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, labels: {group: shop}}, spec: {replicas: %[2]d, `+
		`selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, `+
		`spec: {containers: [{name: app, image: app, resources: {requests: {cpu: "1"}}}]}}}}`, name, replicas)
}

func deploymentOf(name string, replicas int, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, labels: {app: %[1]s}}, spec: {replicas: %d, selector: {matchLabels: {app: %[1]s}}, `+
		`template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: %[3]q, resources: {requests: {cpu: 1}}}]}}}}`, name, replicas, image)
}

func karmadaPolicy(kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: policy.karmada.io/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}`, kind, name, spec)
}

// policyOf selects a Deployment by its name. More holds further keys of the spec.
func policyOf(name, workload, placement string, more ...string) string {
	selectors := "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: " + workload + "}]"
	return karmadaPolicy("PropagationPolicy", name, selectors+", placement: {"+placement+"}, "+strings.Join(more, ", "))
}

// policyPlacing is named after the Deployment that it selects.
func policyPlacing(name, placement string, more ...string) string {
	return policyOf(name, name, placement, more...)
}

// webTo is a PropagationPolicy that duplicates web to some clusters.
func webTo(name, clusters string, more ...string) string {
	return policyOf(name, "web", onlyIn(clusters), more...)
}

func onlyIn(clusters string) string { return "clusterAffinity: {clusterNames: [" + clusters + "]}" }

// failsOver is the part of a policy that turns application failover on.
func failsOver(toleration int, more string) string {
	return fmt.Sprintf(`propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: %d}, %s}}`, toleration, more)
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

func manifestsOf(objects ...string) string {
	return "manifests:\n- " + strings.Join(objects, "\n- ") + "\n"
}
