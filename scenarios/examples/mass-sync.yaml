name: mass-sync
description: One Argo CD sync moves 300 workloads from 4 replicas at 1:1 to 2 at 1:10000. How far apart do a workload and its policy arrive?

clusters:
  - {name: member1, nodes: {count: 10}}
  - {name: member2, nodes: {count: 10}}

manifests:
  - count: 300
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
  # All the Deployments go before the first policy, at the 50 requests a second of Argo CD's client.
  - at: 5s
    apply:
      tool: argocd
      gap: 0s
      manifests:
        - count: 300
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

variants:
  - {name: today}
  - {name: debounced, set: {debounce: 2s}}
seeds: 20

expect:
  # Up to 12 s apart, which no debounce covers: member2 goes 2, 1, 2 for most of them.
  - {workload: web-100, churn: {excess: 2}}
  - {at: end, serving: {member2: 2}}
  - {downtimeSeconds: 0}
