name: failback
description: >-
  The primary cluster dies and recovers, and a WorkloadRebalancer is applied. Do the workloads come back?
  Try --set karmada.version=v1.19 too.
duration: 8m

karmada:
  version: v1.18
  # Cluster failover needs all three of these, and the ClusterTaintPolicy below.
  featureGates: {Failover: true}
  flags:
    enable-no-execute-taint-eviction: true
    allow-no-execute-taint-policy: true

clusters:
  - name: primary
  - name: backup

manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: not-ready}
    spec:
      addOnConditions: [{conditionType: Ready, operator: In, statusValues: ["False", Unknown]}]
      removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
      taints: [{key: example.com/not-ready, effect: NoExecute}]

  # web has a primary and a backup group. Up to v1.18 a rebalance never returns to an earlier group.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: web, image: "web:1", resources: {requests: {cpu: 250m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        clusterAffinities: &primary-then-backup
          - {affinityName: primary, clusterNames: [primary]}
          - {affinityName: backup, clusterNames: [backup]}
        replicaScheduling: &by-free-capacity
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference: {dynamicWeight: AvailableReplicas}

  # api only overflows to the backup, so a rebalance brings it home on v1.18 too.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 4
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers: [{name: api, image: "api:1", resources: {requests: {cpu: 250m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: api}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}]
      placement:
        clusterAffinities:
          - affinityName: primary
            clusterNames: [primary]
            overflowAffinities: [{affinityName: backup, clusterNames: [backup]}]
        replicaScheduling: *by-free-capacity

  # ledger must never run twice, so its old copy is purged first. A dead cluster cannot confirm that.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: ledger}
    spec:
      replicas: 1
      selector: {matchLabels: {app: ledger}}
      template:
        metadata: {labels: {app: ledger}}
        spec:
          containers: [{name: ledger, image: "ledger:1", resources: {requests: {cpu: 500m}}}]
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: ledger}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ledger}]
      failover:
        cluster: {purgeMode: Directly}
      placement:
        clusterAffinities: *primary-then-backup
        replicaScheduling: *by-free-capacity

timeline:
  - {at: 20s, fail: primary}
  - {at: 2m40s, recover: primary}
  - at: 6m
    apply:
      - apiVersion: apps.karmada.io/v1alpha1
        kind: WorkloadRebalancer
        metadata: {name: come-home}
        spec:
          workloads:
            - {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web}
            - {apiVersion: apps/v1, kind: Deployment, namespace: default, name: api}

# These hold on v1.18 and on v1.19.
expect:
  - {workload: web, at: 2m, serving: {backup: 3}}
  - {workload: api, at: end, scheduled: {primary: 4}}
  - {workload: ledger, downtimeSeconds: ">= 140"}
