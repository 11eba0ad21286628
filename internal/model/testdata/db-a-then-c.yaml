apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: db}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: db}]
  placement:
    clusterAffinities:
      - {affinityName: first, clusterNames: [a]}
      - {affinityName: second, clusterNames: [c]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
