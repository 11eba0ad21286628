name: race
description: One commit turns 4 replicas at 1:1 into 2 at 1:10000. Do the members go straight there?
duration: 1m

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

timeline:
  # The two objects are two requests. In between, the control plane holds 2 replicas at 1:1.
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

expect:
  # They get there, but in most runs member2 goes 2, 1, 2 and starts a pod again.
  - {workload: web, at: end, serving: {member2: 2}}
  - {workload: web, downtimeSeconds: 0}
  - {workload: web, churn: {excess: "<= 2"}}
  - {workload: web, churn: {excess: 2}, share: 80%}
