apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: "1"}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "web:1", resources: {requests: {cpu: 1}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  failover: {cluster: {purgeMode: Gracefully}}
  placement:
    clusterAffinities: [{affinityName: home, clusterNames: [east]}, {affinityName: away, clusterNames: [west]}]
    clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: 120}]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
