apiVersion: example.com/v1
kind: Widget
metadata: {name: w}
spec:
  size: 4
  pod: {metadata: {creationTimestamp: null}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: w}
spec:
  resourceSelectors: [{apiVersion: example.com/v1, kind: Widget}]
  propagateDeps: true
  placement:
    clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b]}]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
