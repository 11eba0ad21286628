apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  name: password
  namespace: default
  resourceVersion: "7"
  uid: 0fbf1371-f747-43e3-b032-cfde8cbae7e5
