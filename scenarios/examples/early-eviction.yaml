name: early-eviction
description: >-
  A healthy cluster is drained with purgeMode Gracefully. Is an old copy ever deleted before its replacement is ready,
  and does freshStatusEviction stop that?
duration: 1m

karmada:
  featureGates: {Failover: true}
  flags:
    enable-no-execute-taint-eviction: true

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  # grows has 2 replicas in each cluster, so its target is already Healthy, at 2 replicas of the 4 that it will need.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: grows}
    spec:
      replicas: 4
      selector: {matchLabels: {app: grows}}
      template:
        metadata: {labels: {app: grows}}
        spec:
          containers: [{name: app, image: "web:1", resources: {requests: {cpu: 100m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: grows}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: grows}]
      placement:
        replicaScheduling: &evenly {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}

  # moves has all 4 in member1, so its target is new and has no status yet.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: moves}
    spec:
      replicas: 4
      selector: {matchLabels: {app: moves}}
      template:
        metadata: {labels: {app: moves}}
        spec:
          containers: [{name: app, image: "web:1", resources: {requests: {cpu: 100m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: moves}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: moves}]
      placement:
        clusterAffinities:
          - {affinityName: primary, clusterNames: [member1]}
          - {affinityName: backup, clusterNames: [member2]}
        replicaScheduling: *evenly

timeline:
  - {at: 10s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}

variants:
  - {name: today}
  - {name: as-submitted, set: {karmada.proposals.freshStatusEviction: asSubmitted}}
  - {name: strict, set: {karmada.proposals.freshStatusEviction: true}}
seeds: 200

expect:
  - {at: end, serving: {member2: 4}}
  # A new target is always waited for.
  - {workload: moves, minServing: 4}
  # One that only grows often is not. That costs the drained share for one pod start-up, but never all replicas.
  - {workload: grows, minServing: ">= 2"}
  - {workload: grows, degradedSeconds: "< 7"}
