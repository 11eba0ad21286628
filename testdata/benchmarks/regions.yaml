description: 400 Deployments with their Services, in the east of 20 clusters, with the west to fall back on.
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}
clusters:
  - {name: east, count: 8, region: east, zone: [east-a, east-b], nodes: {count: 8, cpu: 16, memory: 64Gi}}
  - {name: west, count: 7, region: west, zone: [west-a, west-b], nodes: {count: 8, cpu: 16, memory: 64Gi}}
  - {name: north, count: 5, region: north, zone: [north-a, north-b], nodes: {count: 8, cpu: 16, memory: 64Gi}}
manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: example.com/down, effect: NoExecute}]
  - count: 400
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 4
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: app, image: nginx, resources: {requests: {cpu: 250m}}}]}
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
      - apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {name: web}
        spec:
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}, {apiVersion: v1, kind: Service, name: web}]
          placement:
            replicaScheduling: {replicaSchedulingType: Divided, weightPreference: {dynamicWeight: AvailableReplicas}}
            clusterAffinities:
              - {affinityName: first, fieldSelector: {matchExpressions: [{key: region, operator: In, values: [east]}]}}
              - {affinityName: second, fieldSelector: {matchExpressions: [{key: region, operator: In, values: [west]}]}}
