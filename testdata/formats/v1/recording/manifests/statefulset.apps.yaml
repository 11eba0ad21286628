apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    propagationpolicy.karmada.io/name: db
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: ec862a39-ac10-4d80-b48e-b19d3e17ce9c
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
                f:resources:
                  f:requests:
                    f:cpu: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:propagationpolicy.karmada.io/name: {}
          f:propagationpolicy.karmada.io/namespace: {}
        f:labels:
          .: {}
          f:propagationpolicy.karmada.io/permanent-id: {}
    manager: controller-manager
    operation: Update
    time: "2026-12-29T17:35:31Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:currentReplicas: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: controller-manager
    operation: Update
    subresource: status
    time: "2026-12-29T17:35:40Z"
  name: db
  namespace: default
  resourceVersion: "25"
  uid: 0803037a-8613-42ce-baa5-7451fd169fcf
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: db
  serviceName: ""
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources:
          requests:
            cpu: 100m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
status:
  availableReplicas: 1
  currentReplicas: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
