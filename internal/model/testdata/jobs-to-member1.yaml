apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: jobs}
spec:
  resourceSelectors: [{apiVersion: batch/v1, kind: Job}, {apiVersion: v1, kind: Pod}]
  placement: {clusterAffinity: {clusterNames: [member1]}}
