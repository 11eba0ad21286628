description: 2,000 workloads, each in all 50 clusters.
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, resource-eviction-rate: 5}
clusters: [{name: c, count: 50, region: [r0, r1, r2, r3, r4], nodes: {count: 200}}]
manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: example.com/down, effect: NoExecute}]
  - count: 2000
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 100
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: nginx, resources: {requests: {cpu: 100m}}}]}
      - apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {name: web}
        spec:
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
          placement:
            replicaScheduling: {replicaSchedulingType: Divided, weightPreference: {dynamicWeight: AvailableReplicas}}
timeline: [{at: 20s, fail: c-1}]
