apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  labels: {tier: "1"}
spec:
  replicas: 4
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      containers:
        - {name: checkout, image: "checkout:1.0", resources: {requests: {cpu: 500m}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: checkout}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: checkout}
  placement:
    clusterAffinities:
      - {affinityName: home, clusterNames: [east-1, east-2]}
      - {affinityName: away, clusterNames: [west-1]}
    clusterTolerations:
      - key: example.com/down
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 300
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
