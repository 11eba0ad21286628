name: related-applications
description: >-
  web and cache must share a cluster, and web crashes. Does cache follow it, to the same cluster, and how long are they apart?
duration: 3m

karmada:
  # No release has the kind Application. The variants turn the proposal off, and try what its patch does.
  proposals: {relatedApplications: true}

clusters:
  - {name: home}
  - {name: large, nodes: {count: 9}}
  - {name: ssd, labels: {disk: ssd}}

manifests:
  - apiVersion: apps.karmada.io/v1alpha1
    kind: Application
    metadata: {name: web}
    spec:
      relatedApplications: [cache]

  # web can run anywhere. Left to itself, it picks the cluster with most room.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, labels: {part-of: shop}}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "web:1", resources: {requests: {cpu: 500m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      propagateDeps: true
      failover:
        application:
          decisionConditions: {tolerationSeconds: 30}
          purgeMode: Gracefully
      placement:
        clusterAffinities:
          - {affinityName: home, clusterNames: [home]}
          - {affinityName: away, exclude: [home]}
        replicaScheduling: &in-one-cluster {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}

  # cache needs fast disks and is slow to start. It has no failover policy of its own.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cache, labels: {part-of: shop}}
    spec:
      replicas: 2
      selector: {matchLabels: {app: cache}}
      template:
        metadata: {labels: {app: cache}}
        spec:
          containers: [{name: cache, image: "cache:1", resources: {requests: {cpu: 500m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: cache}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cache}]
      placement:
        clusterAffinities:
          - {affinityName: home, clusterNames: [home]}
          - {affinityName: away, labelSelector: {matchLabels: {disk: ssd}}}
        replicaScheduling: *in-one-cluster

workloads:
  - {workload: cache, podStartup: 20s}

timeline:
  - {at: 10s, crash: {workload: web, cluster: home}}

variants:
  - {name: today, set: {karmada.proposals.relatedApplications: false}}
  - name: workload-affinity
    set:
      karmada.proposals.relatedApplications: false
      karmada.featureGates.WorkloadAffinity: true
      manifests.PropagationPolicy/*.spec.placement.workloadAffinity: {affinity: {groupByLabelKey: part-of}}
  - {name: as-submitted, set: {karmada.proposals.relatedApplications: asSubmitted}}
  - {name: as-promised}
seeds: 50

expect:
  # Both go to the one cluster that suits both. They are apart only while cache is still starting there.
  - {workload: web, at: end, serving: {ssd: 3}}
  - {workload: cache, at: end, serving: {ssd: 2}}
  - {apartSeconds: "< 16"}
  - {workload: cache, minServing: 2}
