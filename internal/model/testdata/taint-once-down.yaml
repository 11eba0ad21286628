# Nothing removes this taint.
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: down}
spec:
  taints: [{key: down, effect: NoExecute}]
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
