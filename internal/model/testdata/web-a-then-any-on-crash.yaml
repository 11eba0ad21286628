apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  failover:
    application: {decisionConditions: {tolerationSeconds: 30}}
  placement:
    clusterAffinities:
      - {affinityName: first, clusterNames: [a]}
      - {affinityName: second, clusterNames: [b, c]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
