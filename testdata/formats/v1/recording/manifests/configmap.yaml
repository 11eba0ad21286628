apiVersion: v1
data:
  a: "yes"
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: settings
  namespace: default
  resourceVersion: "6"
  uid: f1dfe16b-b859-4db1-bcf4-cf316e90614e
