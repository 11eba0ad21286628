# A small workload with its policy, to be copied by count.
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, labels: {group: shop}}
spec:
  replicas: 1
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 100m, memory: 100Mi}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: app}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: app}]
  placement:
    clusterAffinities:
      - {affinityName: first, clusterNames: [a]}
      - {affinityName: second, clusterNames: [b]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}
