name: race-remedies
description: One commit changes the replicas and weights of two workloads. Which procedure gets both there with no detour on a released Karmada?
duration: 1m

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: shrinks}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: shrinks}]
      placement:
        clusterAffinity: {clusterNames: [member1, member2]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [member1]}, weight: 1}
              - {targetCluster: {clusterNames: [member2]}, weight: 1}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: grows}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: grows}]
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
    metadata: {name: shrinks}
    spec:
      replicas: 4
      selector: {matchLabels: {app: shrinks}}
      template:
        metadata: {labels: {app: shrinks}}
        spec:
          containers:
            - {name: app, image: "shrinks:1", resources: {requests: {cpu: 100m}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: grows}
    spec:
      replicas: 2
      selector: {matchLabels: {app: grows}}
      template:
        metadata: {labels: {app: grows}}
        spec:
          containers:
            - {name: app, image: "grows:1", resources: {requests: {cpu: 100m}}}

# 4 replicas at 1:1 become 2 at 1:10000, and 2 at 1:1 become 20 at 1:9.
x-commit:
  - &shrinks-policy
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: shrinks}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: shrinks}]
      placement:
        clusterAffinity: {clusterNames: [member1, member2]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [member1]}, weight: 1}
              - {targetCluster: {clusterNames: [member2]}, weight: 10000}
  - &grows-policy
    apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: grows}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: grows}]
      placement:
        clusterAffinity: {clusterNames: [member1, member2]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [member1]}, weight: 1}
              - {targetCluster: {clusterNames: [member2]}, weight: 9}
  - &shrinks
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shrinks}
    spec:
      replicas: 2
      selector: {matchLabels: {app: shrinks}}
      template:
        metadata: {labels: {app: shrinks}}
        spec:
          containers:
            - {name: app, image: "shrinks:1", resources: {requests: {cpu: 100m}}}
  - &grows
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: grows}
    spec:
      replicas: 20
      selector: {matchLabels: {app: grows}}
      template:
        metadata: {labels: {app: grows}}
        spec:
          containers:
            - {name: app, image: "grows:1", resources: {requests: {cpu: 100m}}}

x-steps:
  - &policies {at: 5s, apply: [*shrinks-policy, *grows-policy]}
  - &workloads {at: 7s, apply: [*shrinks, *grows]}

timeline:
  - {at: 5s, apply: {tool: argocd, manifests: [*shrinks-policy, *grows-policy, *shrinks, *grows]}}

variants:
  - {name: one-sync}
  - name: policies-first
    set: {timeline: [*policies, *workloads]}
  - name: suspended
    set:
      timeline:
        - {at: 1s, patch: {object: "PropagationPolicy/*", merge: {spec: {suspension: {dispatching: true}}}}}
        - *policies
        - *workloads
        - {at: 11s, patch: {object: "PropagationPolicy/*", merge: {spec: {suspension: null}}}}
  - name: lazy-one-sync
    set:
      timeline:
        - &lazy {at: 1s, patch: {object: "PropagationPolicy/*", merge: {spec: {activationPreference: Lazy}}}}
        - {at: 5s, apply: {tool: argocd, manifests: [*shrinks-policy, *grows-policy, *shrinks, *grows]}}
  - name: lazy-policies-first
    set: {timeline: [*lazy, *policies, *workloads]}
seeds: 200

expect:
  # Every variant but lazy-one-sync gets there. Only lazy-policies-first goes straight.
  - {workload: shrinks, at: end, serving: {member2: 2}, share: 95%}
  - {workload: grows, at: end, serving: {member1: 2, member2: 18}, share: 95%}
