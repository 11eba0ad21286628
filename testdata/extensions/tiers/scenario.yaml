name: tiers
description: A cluster with 30 workloads dies, and Karmada evicts them at its usual pace. Three of them matter most.
seeds: 50

karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true}

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - count: 3
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: checkout, labels: {tier: "1"}}
        spec:
          replicas: 2
          selector: {matchLabels: {app: checkout}}
          template:
            metadata: {labels: {app: checkout}}
            spec:
              containers:
                - {name: app, image: "checkout:1", resources: {requests: {cpu: 100m}}}
  - count: 27
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: report, labels: {tier: "3"}}
        spec:
          replicas: 2
          selector: {matchLabels: {app: report}}
          template:
            metadata: {labels: {app: report}}
            spec:
              containers:
                - {name: app, image: "report:1", resources: {requests: {cpu: 100m}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: all}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
      placement:
        clusterAffinities:
          - {affinityName: primary, clusterNames: [member1]}
          - {affinityName: backup, clusterNames: [member2]}
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}

timeline:
  - {at: 10s, fail: member1}
  - {at: 10s, taint: {cluster: member1, key: example.com/down, effect: NoExecute}}

expect:
  - {workload: "checkout-*", downtimeSeconds: "< 10"}
