formatVersion: 1
description: web has a second home, and waits too long before it goes there.
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}
clusters:
  - {name: east, region: east}
  - {name: west, region: west, nodes: {count: 1, maxCount: 3, nodeStartup: 1m}}
arrival: oneByOne
manifests:
  - {kustomize: apps, root: .}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False", Unknown]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: down, effect: NoExecute}]
traffic: [{selector: tier=1, trace: rps.csv, perPod: 20, reroute: 10s}]
timeline:
  - {at: 5s, patch: {object: Deployment/web, merge: {spec: {template: {metadata: {annotations: {restarted: "yes"}}}}}}}
  - {at: 30s, fail: east}
expect: [{selector: tier=1, failedRequests: "> 0"}, {workload: web, at: end, servingNewest: {west: 2}}]
seeds: 2
objectives:
  - {name: tier-1, selector: tier=1, lose: [cluster], downtimeSeconds: "<= 90"}
  - {name: blip, workload: web, disconnect: [{region: east}], mode: drop, for: 20s, downtimeSeconds: 0, share: 50%}
waivers: [{workload: web, loss: west, reason: Nothing runs there.}]
set:
  manifests.PropagationPolicy/default/web.spec.placement.clusterTolerations.0.tolerationSeconds: 45
folder: ../fleet
trace: false
