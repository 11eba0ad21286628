name: debounce
description: Which debounce window hides a racing commit, and what does it cost a failover?
duration: 2m

karmada:
  featureGates: {Failover: true}
  flags:
    enable-no-execute-taint-eviction: true

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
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
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 2
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers:
            - {name: app, image: "api:1", resources: {requests: {cpu: 100m}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: api}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}]
      placement:
        clusterAffinities:
          - {affinityName: primary, clusterNames: [member1]}
          - {affinityName: backup, clusterNames: [member2]}
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}

timeline:
  # The race: web goes from 4 replicas at 1:1 to 2 at 1:10000.
  - at: 5s
    apply:
      gap: 10ms
      manifests:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            replicas: 2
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
                    - {targetCluster: {clusterNames: [member2]}, weight: 10000}
  # The failover: member1 dies, and an operator evicts api from it at once.
  - {at: 30s, fail: member1}
  - {at: 30s, taint: {cluster: member1, key: example.com/down, effect: NoExecute}}

variants:
  - {name: today}
  - {name: 50ms, set: {debounce: 50ms}}
  - {name: 500ms, set: {debounce: 500ms}}
  - {name: 2s, set: {debounce: 2s}}
seeds: 200

expect:
  # Both end up in member2, but for the rare run in which the race loses an update.
  - {at: end, serving: {member2: 2}, share: 95%}
  # api is down for one pod start-up, and for the window on top.
  - {workload: web, downtimeSeconds: 0}
  - {workload: api, downtimeSeconds: "< 10"}
