apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  labels: {tier: "1"}
spec:
  replicas: 6
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
        - {name: search, image: "search:1.0", resources: {requests: {cpu: 500m}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: search}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: search}
  placement:
    clusterAffinity:
      clusterNames: [east-1, east-2, west-1]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
