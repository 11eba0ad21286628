# A second policy for web.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: rival}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinity: {clusterNames: [b]}
