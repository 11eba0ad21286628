apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 4
  template:
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: batch}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [a]}, weight: 1}
          - {targetCluster: {clusterNames: [b]}, weight: 1}
