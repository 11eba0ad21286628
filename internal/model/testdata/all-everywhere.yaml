apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: all}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
    - {apiVersion: apps/v1, kind: DaemonSet}
    - {apiVersion: batch/v1, kind: Job}
    - {apiVersion: policy/v1, kind: PodDisruptionBudget}
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
  placement: {}
