description: All of web leaves member1 for member2, which has none of it.
duration: 1m
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true}
clusters: [{name: member1}, {name: member2}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        clusterAffinities:
          - {affinityName: primary, clusterNames: [member1]}
          - {affinityName: backup, clusterNames: [member2]}
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
timeline:
  - {at: 10s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
expect:
  - {workload: web, minServing: ">= 4"}
