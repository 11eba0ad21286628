# Moves 50 workloads of wide.yaml, and the one in eight clusters out of its last two.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: pair}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: pair}}}]
  placement: {clusterAffinity: {clusterNames: [a, c]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: eight}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, labelSelector: {matchLabels: {place: eight}}}]
  placement: {clusterAffinity: {clusterNames: [a, b, c, d, e, f, y1, z1]}}
