name: race-rollout
description: Argo CD syncs an Argo Rollout and its policy of the same name. Which goes first, and what do the members see?
duration: 1m

kinds:
  - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, replicas: spec.replicas, podTemplate: spec.template}

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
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
      resourceSelectors: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}]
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
  # Argo CD ranks both kinds last and finds their names equal, so each sync draws the order anew.
  - at: 5s
    apply:
      tool: argocd
      gap: 10ms
      manifests:
        - apiVersion: argoproj.io/v1alpha1
          kind: Rollout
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
            resourceSelectors: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}]
            placement:
              clusterAffinity: {clusterNames: [member1, member2]}
              replicaScheduling:
                replicaSchedulingType: Divided
                replicaDivisionPreference: Weighted
                weightPreference:
                  staticWeightList:
                    - {targetCluster: {clusterNames: [member1]}, weight: 1}
                    - {targetCluster: {clusterNames: [member2]}, weight: 10000}

variants:
  - {name: argocd}
  - {name: flux, set: {timeline.0.apply.tool: flux}}
  - {name: helm, set: {timeline.0.apply.tool: helm}}
seeds: 200

expect:
  # member2 goes 2, 1, 2 if the Rollout is first, and 2, 4, 2 if the policy is.
  - {workload: web, churn: {excess: 2}, share: 30%}
  - {workload: web, churn: {excess: 4}, share: 30%}
  # Now and then the race loses the last update, and the detour's count stays.
  - {workload: web, at: end, serving: {member2: 2}, share: 95%}
