apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T17:35:10Z"
  labels:
    kubernetes.io/metadata.name: default
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:10Z"
  name: default
  resourceVersion: "8"
  uid: 4f75e1dd-2203-479d-9939-ae850b1687e7
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T17:35:10Z"
  labels:
    kubernetes.io/metadata.name: kube-node-lease
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:10Z"
  name: kube-node-lease
  resourceVersion: "14"
  uid: 1417e592-cf0c-4b14-a009-3f7cb5c3d645
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T17:35:09Z"
  labels:
    kubernetes.io/metadata.name: kube-public
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:09Z"
  name: kube-public
  resourceVersion: "15"
  uid: d95111d2-c814-4f46-941e-2c01f53159a8
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T17:35:09Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T17:35:09Z"
  name: kube-system
  resourceVersion: "16"
  uid: b729997e-19d2-4013-b746-688f1f684d3e
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
