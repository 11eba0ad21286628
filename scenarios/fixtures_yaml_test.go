package scenarios_test

import (
	"fmt"
	"strings"
)

// Pieces of scenarios, for the tests of traps, drills, previews and explanations.
const (
	twoClusters = "clusters: [{name: a, region: east}, {name: b, region: west}]\n"
	switchesOn  = "karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}\n"
	taintOnLoss = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {taints: [{key: down, effect: NoExecute}], ` +
		`addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False"]}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]}}`
	firstAThenB = `clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}], ` +
		`replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}`
)

// Objects beside the Deployment web, and the selectors of their kinds.
const (
	webService    = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`
	webConfig     = `{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {mode: one}}`
	batchJob      = `{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {parallelism: 1, completions: 1}}`
	configuredWeb = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, ` +
		`template: {spec: {containers: [{name: app, image: v1, envFrom: [{configMapRef: {name: conf}}]}]}}}}`

	aDeployment, aJob    = "{apiVersion: apps/v1, kind: Deployment}", "{apiVersion: batch/v1, kind: Job}"
	aService, aConfigMap = "{apiVersion: v1, kind: Service}", "{apiVersion: v1, kind: ConfigMap}"
)

func policyFor(name string, selectors []string, placement string, more ...string) string {
	return karmadaPolicy("PropagationPolicy", name, "resourceSelectors: ["+strings.Join(selectors, ", ")+"], placement: {"+placement+"}, "+strings.Join(more, ", "))
}

// resizing is an override policy that gives every Deployment a count in some clusters.
func resizing(kind, name, clusters string, replicas int) string {
	return karmadaPolicy(kind, name, fmt.Sprintf("resourceSelectors: [%s], overrideRules: [{targetCluster: {clusterNames: [%s]}, "+
		"overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: %d}]}}]", aDeployment, clusters, replicas))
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

func manifestsOf(objects ...string) string {
	return "manifests:\n- " + strings.Join(objects, "\n- ") + "\n"
}
