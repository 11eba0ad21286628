apiVersion: scheduling.k8s.io/v1
description: Used for system critical pods that must run in the cluster, but can be
  moved to another node if necessary.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-29T17:35:10Z"
  generation: 1
  managedFields:
  - apiVersion: scheduling.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:description: {}
      f:preemptionPolicy: {}
      f:value: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:10Z"
  name: system-cluster-critical
  resourceVersion: "22"
  uid: 45306875-4c1e-407e-98a1-f9cf9fff61c5
preemptionPolicy: PreemptLowerPriority
value: 2000000000
---
apiVersion: scheduling.k8s.io/v1
description: Used for system critical pods that must not be moved from their current
  node.
kind: PriorityClass
metadata:
  creationTimestamp: "2026-12-29T17:35:10Z"
  generation: 1
  managedFields:
  - apiVersion: scheduling.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:description: {}
      f:preemptionPolicy: {}
      f:value: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:10Z"
  name: system-node-critical
  resourceVersion: "23"
  uid: 155e4377-59d9-4ca8-ab05-eab18decaa19
preemptionPolicy: PreemptLowerPriority
value: 2000001000
