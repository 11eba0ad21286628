# The next commit for the fleet in ../export: a new image for gateway, and another cluster for ledger.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  replicas: 2
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
        - {name: app, image: "app:2", resources: {requests: {cpu: 100m}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: ledger}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: ledger}
  placement:
    clusterAffinity: {clusterNames: [east-1]}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
