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
  # All the Deployments go before the first policy, 20 at a time.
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
# The trace of 300 workloads would be too long to read.
trace: false

expect:
  # The first few bindings get the new count alone, and their policy half a minute later, which no debounce covers.
  - {workload: web-1, churn: {excess: 2}, share: 80%}
  - {at: end, serving: {member2: 2}}
  - {downtimeSeconds: 0}
