name: suspend-to-zero
description: One sync suspends dispatch to member1 and scales to 0, to empty member2 alone. Does member1 keep its pods?
duration: 1m

karmada:
  version: v1.14.5

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 10
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - {name: app, image: "web:1", resources: {requests: {cpu: 100m}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        clusterAffinity: {clusterNames: [member1, member2]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [member1]}, weight: 1}
              - {targetCluster: {clusterNames: [member2]}, weight: 1}

timeline:
  # Argo CD sends the Deployment first. A count of 0 reaches the Works without the scheduler.
  - at: 5s
    apply:
      tool: argocd
      gap: 10ms
      manifests:
        - apiVersion: policy.karmada.io/v1alpha1
          kind: PropagationPolicy
          metadata: {name: web}
          spec:
            resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
            suspension: {dispatchingOnClusters: {clusterNames: [member1]}}
            placement:
              clusterAffinity: {clusterNames: [member1, member2]}
              replicaScheduling:
                replicaSchedulingType: Divided
                replicaDivisionPreference: Weighted
                weightPreference:
                  staticWeightList:
                    - {targetCluster: {clusterNames: [member1]}, weight: 1}
                    - {targetCluster: {clusterNames: [member2]}, weight: 1}
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            replicas: 0
            selector: {matchLabels: {app: web}}
            template:
              metadata: {labels: {app: web}}
              spec:
                containers:
                  - {name: app, image: "web:1", resources: {requests: {cpu: 100m}}}

variants:
  - {name: today}
  - {name: debounced, set: {debounce: 2s}}
  - name: policy-in-an-earlier-wave
    set:
      timeline.0.apply.manifests.0.metadata.annotations: {argocd.argoproj.io/sync-wave: "-1"}
seeds: 200

expect:
  # No, with or without the debounce. Only the last variant saves them, and so breaks this.
  - {workload: web, at: end, serving: 0}
