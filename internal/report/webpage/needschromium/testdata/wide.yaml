name: wide
description: 53 workloads whose names differ only at their ends. Those that fare worst come last, and in the last clusters.
karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}
clusters: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}, {name: h}, {name: slow, podStartup: 8m}, {name: y1}, {name: z1}]
manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: ClusterTaintPolicy
    metadata: {name: down}
    spec:
      addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
      taints: [{key: example.com/down, effect: NoExecute}]
  - count: 50
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: payments-platform-settlement-worker, labels: {place: pair}}
        spec: &two-pods
          replicas: 2
          selector: {matchLabels: {app: x}}
          template: {metadata: {labels: {app: x}}, spec: {containers: [{name: app, image: app}]}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: payments-platform-settlement-worker-x-eight, labels: {place: eight}}, spec: *two-pods}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: payments-platform-settlement-worker-y-moves, labels: {place: moves}}, spec: *two-pods}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: payments-platform-settlement-worker-z-stuck, labels: {place: stuck}}, spec: *two-pods}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: pair}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: pair}}}]
      placement: {clusterAffinity: {clusterNames: [a, b]}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: eight}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: eight}}}]
      placement: {clusterAffinity: {clusterNames: [a, b, c, d, e, f, g, h]}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: moves}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: moves}}}]
      placement: {clusterAffinities: [{affinityName: home, clusterNames: [y1]}, {affinityName: away, clusterNames: [c, slow]}]}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: stuck}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: stuck}}}]
      placement: {clusterAffinity: {clusterNames: [z1]}}
