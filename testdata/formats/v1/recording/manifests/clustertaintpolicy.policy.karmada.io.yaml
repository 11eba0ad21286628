apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 1
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:addOnConditions: {}
        f:removeOnConditions: {}
        f:taints: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: down
  resourceVersion: "37"
  uid: 6e7b5a55-b1ab-4a87-a90e-8a26fb9ae80f
spec:
  addOnConditions:
  - conditionType: Ready
    operator: In
    statusValues:
    - "False"
    - Unknown
  removeOnConditions:
  - conditionType: Ready
    operator: In
    statusValues:
    - "True"
  taints:
  - effect: NoExecute
    key: example.com/down
