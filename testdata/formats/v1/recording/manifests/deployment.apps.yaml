apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    propagationpolicy.karmada.io/name: api
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 939ed10d-150c-42a4-a8d0-eb929d34031d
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
    time: "2026-12-29T17:35:30Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: controller-manager
    operation: Update
    subresource: status
    time: "2026-12-29T17:35:39Z"
  name: api
  namespace: default
  resourceVersion: "17"
  uid: 465a82a3-bc47-4782-8399-4154b1be81ae
spec:
  progressDeadlineSeconds: 600
  replicas: 6
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: api
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: api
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
status:
  availableReplicas: 6
  observedGeneration: 2
  readyReplicas: 6
  replicas: 6
  updatedReplicas: 6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    propagationpolicy.karmada.io/name: cart
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: c2824a4e-a2d9-483b-89fe-e47c3e075b38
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
    time: "2026-12-29T17:35:30Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: controller-manager
    operation: Update
    subresource: status
    time: "2026-12-29T17:35:39Z"
  name: cart
  namespace: default
  resourceVersion: "18"
  uid: b041c76e-743b-4713-b744-55cd72e63bbf
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: cart
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: cart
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
status:
  availableReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    propagationpolicy.karmada.io/name: search
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 0c8f1a66-e177-4a07-aac3-ca56c6dfb2c3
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
    time: "2026-12-29T17:35:30Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: controller-manager
    operation: Update
    subresource: status
    time: "2026-12-29T17:35:40Z"
  name: search
  namespace: default
  resourceVersion: "19"
  uid: 192bf439-fa42-498d-9eed-e9232239fcdb
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: search
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: search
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
status:
  availableReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    propagationpolicy.karmada.io/name: web
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 991e8ea6-edff-40d8-90c4-260d67db9de9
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
                f:envFrom: {}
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
    time: "2026-12-29T17:35:30Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: controller-manager
    operation: Update
    subresource: status
    time: "2026-12-29T17:35:39Z"
  name: web
  namespace: default
  resourceVersion: "20"
  uid: 11b9afc1-56f0-4a53-82da-723ab99cf4f2
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - envFrom:
        - secretRef:
            name: password
        - configMapRef:
            name: settings
        image: app:1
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
status:
  availableReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
