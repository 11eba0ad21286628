description: Two requests turn 4 replicas at 1:1 into 2 at 1:10000.
duration: 1m
clusters: [{name: member1}, {name: member2}]
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
timeline:
  - at: 5s
    apply:
      gap: 10ms
      manifests:
        - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
        - apiVersion: policy.karmada.io/v1alpha1
          kind: PropagationPolicy
          metadata: {name: web}
          spec:
            resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
            placement:
              replicaScheduling:
                replicaSchedulingType: Divided
                replicaDivisionPreference: Weighted
                weightPreference:
                  staticWeightList:
                    - {targetCluster: {clusterNames: [member1]}, weight: 1}
                    - {targetCluster: {clusterNames: [member2]}, weight: 10000}
