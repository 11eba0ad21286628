apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  labels: {tier: "2"}
spec:
  replicas: 2
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      containers:
        - {name: reports, image: "reports:1.0", resources: {requests: {cpu: 500m}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: reports}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: reports}
  placement:
    clusterAffinity:
      clusterNames: [east-1, east-2]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
