apiVersion: v1
items:
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata:
    creationTimestamp: "2026-12-29T17:29:47Z"
    finalizers:
    - karmada.io/cluster-controller
    generation: 3
    name: member1
    resourceVersion: "1986"
    uid: 44f82ded-8538-4b34-b3de-85adf55e390b
  spec:
    apiEndpoint: https://127.0.1.1:7443
    id: member1
    impersonatorSecretRef:
      name: member1
      namespace: karmada-cluster
    resourceModels:
    - grade: 0
      ranges:
      - max: "1"
        min: "0"
        name: cpu
      - max: 4Gi
        min: "0"
        name: memory
    - grade: 1
      ranges:
      - max: "2"
        min: "1"
        name: cpu
      - max: 16Gi
        min: 4Gi
        name: memory
    - grade: 2
      ranges:
      - max: "4"
        min: "2"
        name: cpu
      - max: 32Gi
        min: 16Gi
        name: memory
    - grade: 3
      ranges:
      - max: "8"
        min: "4"
        name: cpu
      - max: 64Gi
        min: 32Gi
        name: memory
    - grade: 4
      ranges:
      - max: "16"
        min: "8"
        name: cpu
      - max: 128Gi
        min: 64Gi
        name: memory
    - grade: 5
      ranges:
      - max: "32"
        min: "16"
        name: cpu
      - max: 256Gi
        min: 128Gi
        name: memory
    - grade: 6
      ranges:
      - max: "64"
        min: "32"
        name: cpu
      - max: 512Gi
        min: 256Gi
        name: memory
    - grade: 7
      ranges:
      - max: "128"
        min: "64"
        name: cpu
      - max: 1Ti
        min: 512Gi
        name: memory
    - grade: 8
      ranges:
      - max: "9223372036854775807"
        min: "128"
        name: cpu
      - max: "9223372036854775807"
        min: 1Ti
        name: memory
    secretRef:
      name: member1
      namespace: karmada-cluster
    syncMode: Push
  status:
    apiEnablements:
    - groupVersion: admissionregistration.k8s.io/v1
      resources:
      - kind: MutatingWebhookConfiguration
        name: mutatingwebhookconfigurations
      - kind: ValidatingAdmissionPolicy
        name: validatingadmissionpolicies
      - kind: ValidatingAdmissionPolicyBinding
        name: validatingadmissionpolicybindings
      - kind: ValidatingWebhookConfiguration
        name: validatingwebhookconfigurations
    - groupVersion: apiextensions.k8s.io/v1
      resources:
      - kind: CustomResourceDefinition
        name: customresourcedefinitions
    - groupVersion: apiregistration.k8s.io/v1
      resources:
      - kind: APIService
        name: apiservices
    - groupVersion: apps/v1
      resources:
      - kind: ControllerRevision
        name: controllerrevisions
      - kind: DaemonSet
        name: daemonsets
      - kind: Deployment
        name: deployments
      - kind: ReplicaSet
        name: replicasets
      - kind: StatefulSet
        name: statefulsets
    - groupVersion: authentication.k8s.io/v1
      resources:
      - kind: SelfSubjectReview
        name: selfsubjectreviews
      - kind: TokenReview
        name: tokenreviews
    - groupVersion: authorization.k8s.io/v1
      resources:
      - kind: LocalSubjectAccessReview
        name: localsubjectaccessreviews
      - kind: SelfSubjectAccessReview
        name: selfsubjectaccessreviews
      - kind: SelfSubjectRulesReview
        name: selfsubjectrulesreviews
      - kind: SubjectAccessReview
        name: subjectaccessreviews
    - groupVersion: autoscaling/v1
      resources:
      - kind: HorizontalPodAutoscaler
        name: horizontalpodautoscalers
    - groupVersion: autoscaling/v2
      resources:
      - kind: HorizontalPodAutoscaler
        name: horizontalpodautoscalers
    - groupVersion: batch/v1
      resources:
      - kind: CronJob
        name: cronjobs
      - kind: Job
        name: jobs
    - groupVersion: certificates.k8s.io/v1
      resources:
      - kind: CertificateSigningRequest
        name: certificatesigningrequests
    - groupVersion: coordination.k8s.io/v1
      resources:
      - kind: Lease
        name: leases
    - groupVersion: discovery.k8s.io/v1
      resources:
      - kind: EndpointSlice
        name: endpointslices
    - groupVersion: events.k8s.io/v1
      resources:
      - kind: Event
        name: events
    - groupVersion: flowcontrol.apiserver.k8s.io/v1
      resources:
      - kind: FlowSchema
        name: flowschemas
      - kind: PriorityLevelConfiguration
        name: prioritylevelconfigurations
    - groupVersion: networking.k8s.io/v1
      resources:
      - kind: IngressClass
        name: ingressclasses
      - kind: Ingress
        name: ingresses
      - kind: IPAddress
        name: ipaddresses
      - kind: NetworkPolicy
        name: networkpolicies
      - kind: ServiceCIDR
        name: servicecidrs
    - groupVersion: node.k8s.io/v1
      resources:
      - kind: RuntimeClass
        name: runtimeclasses
    - groupVersion: policy/v1
      resources:
      - kind: PodDisruptionBudget
        name: poddisruptionbudgets
    - groupVersion: rbac.authorization.k8s.io/v1
      resources:
      - kind: ClusterRoleBinding
        name: clusterrolebindings
      - kind: ClusterRole
        name: clusterroles
      - kind: RoleBinding
        name: rolebindings
      - kind: Role
        name: roles
    - groupVersion: resource.k8s.io/v1
      resources:
      - kind: DeviceClass
        name: deviceclasses
      - kind: ResourceClaim
        name: resourceclaims
      - kind: ResourceClaimTemplate
        name: resourceclaimtemplates
      - kind: ResourceSlice
        name: resourceslices
    - groupVersion: scheduling.k8s.io/v1
      resources:
      - kind: PriorityClass
        name: priorityclasses
    - groupVersion: storage.k8s.io/v1
      resources:
      - kind: CSIDriver
        name: csidrivers
      - kind: CSINode
        name: csinodes
      - kind: CSIStorageCapacity
        name: csistoragecapacities
      - kind: StorageClass
        name: storageclasses
      - kind: VolumeAttachment
        name: volumeattachments
      - kind: VolumeAttributesClass
        name: volumeattributesclasses
    - groupVersion: v1
      resources:
      - kind: Binding
        name: bindings
      - kind: ComponentStatus
        name: componentstatuses
      - kind: ConfigMap
        name: configmaps
      - kind: Endpoints
        name: endpoints
      - kind: Event
        name: events
      - kind: LimitRange
        name: limitranges
      - kind: Namespace
        name: namespaces
      - kind: Node
        name: nodes
      - kind: PersistentVolumeClaim
        name: persistentvolumeclaims
      - kind: PersistentVolume
        name: persistentvolumes
      - kind: Pod
        name: pods
      - kind: PodTemplate
        name: podtemplates
      - kind: ReplicationController
        name: replicationcontrollers
      - kind: ResourceQuota
        name: resourcequotas
      - kind: Secret
        name: secrets
      - kind: ServiceAccount
        name: serviceaccounts
      - kind: Service
        name: services
    conditions:
    - lastTransitionTime: "2026-12-29T17:29:48Z"
      message: collected complete APIEnablements from the cluster
      reason: Complete
      status: "True"
      type: CompleteAPIEnablements
    - lastTransitionTime: "2026-12-29T17:29:48Z"
      message: cluster is healthy and ready to accept workloads
      reason: ClusterReady
      status: "True"
      type: Ready
    kubernetesVersion: v1.34.3
    nodeSummary:
      readyNum: 1
      totalNum: 1
    resourceSummary:
      allocatable:
        cpu: "8"
        memory: 32Gi
        pods: "110"
      allocatableModelings:
      - count: 0
        grade: 0
      - count: 0
        grade: 1
      - count: 0
        grade: 2
      - count: 1
        grade: 3
      - count: 0
        grade: 4
      - count: 0
        grade: 5
      - count: 0
        grade: 6
      - count: 0
        grade: 7
      - count: 0
        grade: 8
      allocated:
        cpu: "3"
        pods: "30"
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata:
    creationTimestamp: "2026-12-29T17:29:47Z"
    finalizers:
    - karmada.io/cluster-controller
    generation: 3
    name: member2
    resourceVersion: "270"
    uid: 05a8f4a3-6757-46ca-be29-0a61b4004c4f
  spec:
    apiEndpoint: https://127.0.1.2:7443
    id: member2
    impersonatorSecretRef:
      name: member2
      namespace: karmada-cluster
    resourceModels:
    - grade: 0
      ranges:
      - max: "1"
        min: "0"
        name: cpu
      - max: 4Gi
        min: "0"
        name: memory
    - grade: 1
      ranges:
      - max: "2"
        min: "1"
        name: cpu
      - max: 16Gi
        min: 4Gi
        name: memory
    - grade: 2
      ranges:
      - max: "4"
        min: "2"
        name: cpu
      - max: 32Gi
        min: 16Gi
        name: memory
    - grade: 3
      ranges:
      - max: "8"
        min: "4"
        name: cpu
      - max: 64Gi
        min: 32Gi
        name: memory
    - grade: 4
      ranges:
      - max: "16"
        min: "8"
        name: cpu
      - max: 128Gi
        min: 64Gi
        name: memory
    - grade: 5
      ranges:
      - max: "32"
        min: "16"
        name: cpu
      - max: 256Gi
        min: 128Gi
        name: memory
    - grade: 6
      ranges:
      - max: "64"
        min: "32"
        name: cpu
      - max: 512Gi
        min: 256Gi
        name: memory
    - grade: 7
      ranges:
      - max: "128"
        min: "64"
        name: cpu
      - max: 1Ti
        min: 512Gi
        name: memory
    - grade: 8
      ranges:
      - max: "9223372036854775807"
        min: "128"
        name: cpu
      - max: "9223372036854775807"
        min: 1Ti
        name: memory
    secretRef:
      name: member2
      namespace: karmada-cluster
    syncMode: Push
  status:
    apiEnablements:
    - groupVersion: admissionregistration.k8s.io/v1
      resources:
      - kind: MutatingWebhookConfiguration
        name: mutatingwebhookconfigurations
      - kind: ValidatingAdmissionPolicy
        name: validatingadmissionpolicies
      - kind: ValidatingAdmissionPolicyBinding
        name: validatingadmissionpolicybindings
      - kind: ValidatingWebhookConfiguration
        name: validatingwebhookconfigurations
    - groupVersion: apiextensions.k8s.io/v1
      resources:
      - kind: CustomResourceDefinition
        name: customresourcedefinitions
    - groupVersion: apiregistration.k8s.io/v1
      resources:
      - kind: APIService
        name: apiservices
    - groupVersion: apps/v1
      resources:
      - kind: ControllerRevision
        name: controllerrevisions
      - kind: DaemonSet
        name: daemonsets
      - kind: Deployment
        name: deployments
      - kind: ReplicaSet
        name: replicasets
      - kind: StatefulSet
        name: statefulsets
    - groupVersion: authentication.k8s.io/v1
      resources:
      - kind: SelfSubjectReview
        name: selfsubjectreviews
      - kind: TokenReview
        name: tokenreviews
    - groupVersion: authorization.k8s.io/v1
      resources:
      - kind: LocalSubjectAccessReview
        name: localsubjectaccessreviews
      - kind: SelfSubjectAccessReview
        name: selfsubjectaccessreviews
      - kind: SelfSubjectRulesReview
        name: selfsubjectrulesreviews
      - kind: SubjectAccessReview
        name: subjectaccessreviews
    - groupVersion: autoscaling/v1
      resources:
      - kind: HorizontalPodAutoscaler
        name: horizontalpodautoscalers
    - groupVersion: autoscaling/v2
      resources:
      - kind: HorizontalPodAutoscaler
        name: horizontalpodautoscalers
    - groupVersion: batch/v1
      resources:
      - kind: CronJob
        name: cronjobs
      - kind: Job
        name: jobs
    - groupVersion: certificates.k8s.io/v1
      resources:
      - kind: CertificateSigningRequest
        name: certificatesigningrequests
    - groupVersion: coordination.k8s.io/v1
      resources:
      - kind: Lease
        name: leases
    - groupVersion: discovery.k8s.io/v1
      resources:
      - kind: EndpointSlice
        name: endpointslices
    - groupVersion: events.k8s.io/v1
      resources:
      - kind: Event
        name: events
    - groupVersion: flowcontrol.apiserver.k8s.io/v1
      resources:
      - kind: FlowSchema
        name: flowschemas
      - kind: PriorityLevelConfiguration
        name: prioritylevelconfigurations
    - groupVersion: networking.k8s.io/v1
      resources:
      - kind: IngressClass
        name: ingressclasses
      - kind: Ingress
        name: ingresses
      - kind: IPAddress
        name: ipaddresses
      - kind: NetworkPolicy
        name: networkpolicies
      - kind: ServiceCIDR
        name: servicecidrs
    - groupVersion: node.k8s.io/v1
      resources:
      - kind: RuntimeClass
        name: runtimeclasses
    - groupVersion: policy/v1
      resources:
      - kind: PodDisruptionBudget
        name: poddisruptionbudgets
    - groupVersion: rbac.authorization.k8s.io/v1
      resources:
      - kind: ClusterRoleBinding
        name: clusterrolebindings
      - kind: ClusterRole
        name: clusterroles
      - kind: RoleBinding
        name: rolebindings
      - kind: Role
        name: roles
    - groupVersion: resource.k8s.io/v1
      resources:
      - kind: DeviceClass
        name: deviceclasses
      - kind: ResourceClaim
        name: resourceclaims
      - kind: ResourceClaimTemplate
        name: resourceclaimtemplates
      - kind: ResourceSlice
        name: resourceslices
    - groupVersion: scheduling.k8s.io/v1
      resources:
      - kind: PriorityClass
        name: priorityclasses
    - groupVersion: storage.k8s.io/v1
      resources:
      - kind: CSIDriver
        name: csidrivers
      - kind: CSINode
        name: csinodes
      - kind: CSIStorageCapacity
        name: csistoragecapacities
      - kind: StorageClass
        name: storageclasses
      - kind: VolumeAttachment
        name: volumeattachments
      - kind: VolumeAttributesClass
        name: volumeattributesclasses
    - groupVersion: v1
      resources:
      - kind: Binding
        name: bindings
      - kind: ComponentStatus
        name: componentstatuses
      - kind: ConfigMap
        name: configmaps
      - kind: Endpoints
        name: endpoints
      - kind: Event
        name: events
      - kind: LimitRange
        name: limitranges
      - kind: Namespace
        name: namespaces
      - kind: Node
        name: nodes
      - kind: PersistentVolumeClaim
        name: persistentvolumeclaims
      - kind: PersistentVolume
        name: persistentvolumes
      - kind: Pod
        name: pods
      - kind: PodTemplate
        name: podtemplates
      - kind: ReplicationController
        name: replicationcontrollers
      - kind: ResourceQuota
        name: resourcequotas
      - kind: Secret
        name: secrets
      - kind: ServiceAccount
        name: serviceaccounts
      - kind: Service
        name: services
    conditions:
    - lastTransitionTime: "2026-12-29T17:29:48Z"
      message: collected complete APIEnablements from the cluster
      reason: Complete
      status: "True"
      type: CompleteAPIEnablements
    - lastTransitionTime: "2026-12-29T17:29:48Z"
      message: cluster is healthy and ready to accept workloads
      reason: ClusterReady
      status: "True"
      type: Ready
    kubernetesVersion: v1.34.3
    nodeSummary:
      readyNum: 1
      totalNum: 1
    resourceSummary:
      allocatable:
        cpu: "8"
        memory: 32Gi
        pods: "110"
      allocatableModelings:
      - count: 0
        grade: 0
      - count: 0
        grade: 1
      - count: 0
        grade: 2
      - count: 1
        grade: 3
      - count: 0
        grade: 4
      - count: 0
        grade: 5
      - count: 0
        grade: 6
      - count: 0
        grade: 7
      - count: 0
        grade: 8
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"halfway","namespace":"default"},"spec":{"replicas":4,"selector":{"matchLabels":{"app":"halfway"}},"template":{"metadata":{"labels":{"app":"halfway"}},"spec":{"containers":[{"image":"app:2","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 4
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: halfway
    namespace: default
    resourceVersion: "1940"
    uid: d1b0c2d5-1cf2-4f15-bfd2-06fc1ac4ed96
  spec:
    paused: true
    progressDeadlineSeconds: 600
    replicas: 4
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: halfway
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: halfway
      spec:
        containers:
        - image: app:2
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
    availableReplicas: 5
    observedGeneration: 4
    readyReplicas: 5
    replicas: 5
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"held","namespace":"default"},"spec":{"replicas":5,"selector":{"matchLabels":{"app":"held"}},"template":{"metadata":{"labels":{"app":"held"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
      propagationpolicy.karmada.io/name: held
      propagationpolicy.karmada.io/namespace: default
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 3
    labels:
      propagationpolicy.karmada.io/permanent-id: 76699bd9-8a56-4601-88b0-939adab78a37
    name: held
    namespace: default
    resourceVersion: "1685"
    uid: ddc1b522-3b92-41bf-83ec-3b7a2c542fc2
  spec:
    progressDeadlineSeconds: 600
    replicas: 5
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: held
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: held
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
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"lazy","namespace":"default"},"spec":{"replicas":2,"selector":{"matchLabels":{"app":"lazy"}},"template":{"metadata":{"labels":{"app":"lazy"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
      propagationpolicy.karmada.io/name: lazy
      propagationpolicy.karmada.io/namespace: default
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 2
    labels:
      propagationpolicy.karmada.io/permanent-id: 7e8c0fab-2ade-4fa5-9a39-84aa24c9b9ef
    name: lazy
    namespace: default
    resourceVersion: "969"
    uid: 06b868a7-b370-42f6-8316-3f30ac74ae35
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: lazy
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: lazy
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
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"paused","namespace":"default"},"spec":{"replicas":4,"selector":{"matchLabels":{"app":"paused"}},"template":{"metadata":{"labels":{"app":"paused"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 3
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: paused
    namespace: default
    resourceVersion: "1319"
    uid: 56a022f1-e37d-4b6d-b242-a6af10aba5cd
  spec:
    paused: true
    progressDeadlineSeconds: 600
    replicas: 4
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: paused
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: paused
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
    availableReplicas: 4
    observedGeneration: 3
    readyReplicas: 4
    replicas: 4
    updatedReplicas: 4
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"restarted","namespace":"default"},"spec":{"selector":{"matchLabels":{"app":"restarted"}},"template":{"metadata":{"labels":{"app":"restarted"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 4
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: restarted
    namespace: default
    resourceVersion: "1975"
    uid: 17519c12-ab22-4cff-a2e5-c21013b82128
  spec:
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: restarted
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          kubectl.kubernetes.io/restartedAt: "2026-12-29T17:30:50Z"
        labels:
          app: restarted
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
    availableReplicas: 3
    observedGeneration: 4
    readyReplicas: 3
    replicas: 3
    updatedReplicas: 3
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"labels":{"resourcetemplate.karmada.io/retain-replicas":"true"},"name":"retained","namespace":"default"},"spec":{"replicas":2,"selector":{"matchLabels":{"app":"retained"}},"template":{"metadata":{"labels":{"app":"retained"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcetemplate.karmada.io/retain-replicas: "true"
    name: retained
    namespace: default
    resourceVersion: "1634"
    uid: 170698d7-abc8-4516-a1fc-a209daefd4e5
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: retained
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: retained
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
    availableReplicas: 5
    observedGeneration: 2
    readyReplicas: 5
    replicas: 5
    updatedReplicas: 5
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"waiting","namespace":"default"},"spec":{"replicas":4,"selector":{"matchLabels":{"app":"waiting"}},"template":{"metadata":{"labels":{"app":"waiting"}},"spec":{"containers":[{"image":"app:2","name":"app","resources":{"requests":{"cpu":"100m"}}}]}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 4
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: waiting
    namespace: default
    resourceVersion: "1734"
    uid: 9a8d9857-c6b9-4b6f-ab36-06d59731ddc0
  spec:
    paused: true
    progressDeadlineSeconds: 600
    replicas: 4
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: waiting
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: waiting
      spec:
        containers:
        - image: app:2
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
    availableReplicas: 4
    observedGeneration: 4
    readyReplicas: 4
    replicas: 4
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"annotations":{},"name":"canary","namespace":"default"},"spec":{"podManagementPolicy":"Parallel","replicas":3,"selector":{"matchLabels":{"app":"canary"}},"template":{"metadata":{"labels":{"app":"canary"}},"spec":{"containers":[{"image":"app:2","name":"app","resources":{"requests":{"cpu":"100m"}}}]}},"updateStrategy":{"rollingUpdate":{"partition":2}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: canary
    namespace: default
    resourceVersion: "1949"
    uid: c561d817-7af3-4eba-a548-4a38da1166c3
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: Parallel
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: canary
    serviceName: ""
    template:
      metadata:
        labels:
          app: canary
      spec:
        containers:
        - image: app:2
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
        partition: 2
      type: RollingUpdate
  status:
    availableReplicas: 3
    currentReplicas: 2
    readyReplicas: 3
    replicas: 3
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      deprecated.daemonset.template.generation: "2"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"DaemonSet","metadata":{"annotations":{},"name":"driver","namespace":"default"},"spec":{"selector":{"matchLabels":{"app":"driver"}},"template":{"metadata":{"labels":{"app":"driver"}},"spec":{"containers":[{"image":"app:2","name":"app","resources":{"requests":{"cpu":"100m"}}}]}},"updateStrategy":{"type":"OnDelete"}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: driver
    namespace: default
    resourceVersion: "1798"
    uid: 743643ae-bfa6-464a-8b6d-4f15849dfa0b
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: driver
    template:
      metadata:
        labels:
          app: driver
      spec:
        containers:
        - image: app:2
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
      type: OnDelete
  status:
    currentNumberScheduled: 1
    desiredNumberScheduled: 1
    numberAvailable: 1
    numberMisscheduled: 0
    numberReady: 1
    observedGeneration: 2
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{},"name":"begun","namespace":"default"},"spec":{"completions":3,"parallelism":2,"template":{"metadata":{"labels":{"app":"begun"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-29T17:30:29Z"
    generation: 1
    labels:
      app: begun
      batch.kubernetes.io/controller-uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
      batch.kubernetes.io/job-name: begun
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      controller-uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
      job-name: begun
    name: begun
    namespace: default
    resourceVersion: "1631"
    uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 3
    manualSelector: false
    parallelism: 2
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
    suspend: false
    template:
      metadata:
        labels:
          app: begun
          batch.kubernetes.io/controller-uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
          batch.kubernetes.io/job-name: begun
          controller-uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
          job-name: begun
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
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    active: 1
    startTime: "2026-12-29T17:30:31Z"
    succeeded: 2
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{},"name":"done","namespace":"default"},"spec":{"template":{"metadata":{"labels":{"app":"done"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    generation: 1
    labels:
      app: done
      batch.kubernetes.io/controller-uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
      batch.kubernetes.io/job-name: done
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      controller-uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
      job-name: done
    name: done
    namespace: default
    resourceVersion: "1496"
    uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
    suspend: false
    template:
      metadata:
        labels:
          app: done
          batch.kubernetes.io/controller-uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
          batch.kubernetes.io/job-name: done
          controller-uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
          job-name: done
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
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-29T17:30:51Z"
    conditions:
    - lastProbeTime: "2026-12-29T17:30:52Z"
      lastTransitionTime: "2026-12-29T17:30:52Z"
      message: Job completed
      reason: Completed
      status: "True"
      type: Complete
    - lastProbeTime: "2026-12-29T17:30:52Z"
      lastTransitionTime: "2026-12-29T17:30:52Z"
      message: All member clusters have met success criteria
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    startTime: "2026-12-29T17:30:30Z"
    succeeded: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{},"name":"failed","namespace":"default"},"spec":{"backoffLimit":0,"template":{"metadata":{"labels":{"app":"failed"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-29T17:30:29Z"
    generation: 1
    labels:
      app: failed
      batch.kubernetes.io/controller-uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
      batch.kubernetes.io/job-name: failed
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      controller-uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
      job-name: failed
    name: failed
    namespace: default
    resourceVersion: "1507"
    uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
  spec:
    backoffLimit: 0
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
    suspend: false
    template:
      metadata:
        labels:
          app: failed
          batch.kubernetes.io/controller-uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
          batch.kubernetes.io/job-name: failed
          controller-uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
          job-name: failed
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
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    startTime: "2026-12-29T17:30:30Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{},"name":"suspended","namespace":"default"},"spec":{"suspend":true,"template":{"metadata":{"labels":{"app":"suspended"}},"spec":{"containers":[{"image":"app:1","name":"app","resources":{"requests":{"cpu":"100m"}}}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-29T17:30:29Z"
    generation: 1
    labels:
      app: suspended
      batch.kubernetes.io/controller-uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
      batch.kubernetes.io/job-name: suspended
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      controller-uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
      job-name: suspended
    name: suspended
    namespace: default
    resourceVersion: "526"
    uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
    suspend: true
    template:
      metadata:
        labels:
          app: suspended
          batch.kubernetes.io/controller-uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
          batch.kubernetes.io/job-name: suspended
          controller-uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
          job-name: suspended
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
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Pod","metadata":{"annotations":{},"labels":{"app":"ended"},"name":"ended","namespace":"default"},"spec":{"containers":[{"image":"app:1","name":"app"}],"restartPolicy":"Never"}}
    creationTimestamp: "2026-12-29T17:30:29Z"
    generation: 1
    labels:
      app: ended
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: ended
    namespace: default
    resourceVersion: "1466"
    uid: 6e5851cb-14b2-43bc-95ea-ee6458eaeb74
  spec:
    containers:
    - image: app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    phase: Succeeded
    qosClass: BestEffort
- apiVersion: policy.karmada.io/v1alpha1
  kind: PropagationPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"policy.karmada.io/v1alpha1","kind":"PropagationPolicy","metadata":{"annotations":{},"name":"held","namespace":"default"},"spec":{"placement":{"clusterAffinity":{"clusterNames":["member1"]}},"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","name":"held"}],"suspension":{"dispatching":true}}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/propagation-policy-controller
    generation: 2
    labels:
      propagationpolicy.karmada.io/permanent-id: 76699bd9-8a56-4601-88b0-939adab78a37
    name: held
    namespace: default
    resourceVersion: "1665"
    uid: 6d4d525d-d403-435b-83db-3d150c2edd13
  spec:
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    preemption: Never
    priority: 0
    resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      name: held
      namespace: default
    schedulerName: default-scheduler
    suspension:
      dispatching: true
- apiVersion: policy.karmada.io/v1alpha1
  kind: PropagationPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"policy.karmada.io/v1alpha1","kind":"PropagationPolicy","metadata":{"annotations":{},"name":"lazy","namespace":"default"},"spec":{"activationPreference":"Lazy","placement":{"clusterAffinity":{"clusterNames":["member2"]}},"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","name":"lazy"}]}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/propagation-policy-controller
    generation: 2
    labels:
      propagationpolicy.karmada.io/permanent-id: 7e8c0fab-2ade-4fa5-9a39-84aa24c9b9ef
    name: lazy
    namespace: default
    resourceVersion: "1666"
    uid: f653e9b4-e72a-4ed7-acfb-355055761fa3
  spec:
    activationPreference: Lazy
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member2
    preemption: Never
    priority: 0
    resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      name: lazy
      namespace: default
    schedulerName: default-scheduler
- apiVersion: policy.karmada.io/v1alpha1
  kind: ClusterPropagationPolicy
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"policy.karmada.io/v1alpha1","kind":"ClusterPropagationPolicy","metadata":{"annotations":{},"name":"rest"},"spec":{"placement":{"clusterAffinity":{"clusterNames":["member1"]}},"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","namespace":"default"},{"apiVersion":"apps/v1","kind":"StatefulSet","namespace":"default"},{"apiVersion":"apps/v1","kind":"DaemonSet","namespace":"default"},{"apiVersion":"batch/v1","kind":"Job","namespace":"default"},{"apiVersion":"v1","kind":"Pod","namespace":"default"}]}}
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/cluster-propagation-policy-controller
    generation: 1
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
    name: rest
    resourceVersion: "311"
    uid: d901fd68-2883-4b0d-aa9e-9e4e61513104
  spec:
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    preemption: Never
    priority: 0
    resourceSelectors:
    - apiVersion: apps/v1
      kind: Deployment
      namespace: default
    - apiVersion: apps/v1
      kind: StatefulSet
      namespace: default
    - apiVersion: apps/v1
      kind: DaemonSet
      namespace: default
    - apiVersion: batch/v1
      kind: Job
      namespace: default
    - apiVersion: v1
      kind: Pod
      namespace: default
    schedulerName: default-scheduler
- apiVersion: apps.karmada.io/v1alpha1
  kind: WorkloadRebalancer
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps.karmada.io/v1alpha1","kind":"WorkloadRebalancer","metadata":{"annotations":{},"name":"once"},"spec":{"workloads":[{"apiVersion":"apps/v1","kind":"Deployment","name":"restarted","namespace":"default"}]}}
    creationTimestamp: "2026-12-29T17:31:00Z"
    generation: 1
    name: once
    resourceVersion: "1793"
    uid: 6f833411-a750-4372-baaf-6d66e8ed7935
  spec:
    workloads:
    - apiVersion: apps/v1
      kind: Deployment
      name: restarted
      namespace: default
  status:
    finishTime: "2026-12-29T17:31:00Z"
    observedGeneration: 1
    observedWorkloads:
    - result: Successful
      workload:
        apiVersion: apps/v1
        kind: Deployment
        name: restarted
        namespace: default
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:29Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: d8050dd7-0767-4a68-a59f-cfe44369fc5e
    name: begun-job
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: begun
      uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
    resourceVersion: "1625"
    uid: 43f9f1d4-83d2-4133-9159-db31380f5575
  spec:
    clusters:
    - name: member1
      replicas: 2
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 2
    resource:
      apiVersion: batch/v1
      kind: Job
      name: begun
      namespace: default
      resourceVersion: "484"
      uid: 0c1b58ea-e893-47af-ae53-8e60d2fde164
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        active: 1
        startTime: "2026-12-29T17:30:31Z"
        succeeded: 2
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:30Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:30Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 3
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 30ce41f9-6942-4f72-95eb-1335ca75540d
    name: canary-statefulset
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: canary
      uid: c561d817-7af3-4eba-a548-4a38da1166c3
    resourceVersion: "1947"
    uid: 5c383ee7-fb7f-4727-87af-a1514ce2c5b8
  spec:
    clusters:
    - name: member1
      replicas: 3
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 3
    resource:
      apiVersion: apps/v1
      kind: StatefulSet
      name: canary
      namespace: default
      resourceVersion: "1732"
      uid: c561d817-7af3-4eba-a548-4a38da1166c3
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Unhealthy
      status:
        availableReplicas: 3
        currentReplicas: 2
        generation: 2
        readyReplicas: 3
        replicas: 3
        resourceTemplateGeneration: 2
        updatedReplicas: 1
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:59Z"
    schedulerObservedGeneration: 3
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:29Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: d2116111-db60-4d09-acb4-eae9eefa1868
    name: done-job
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: done
      uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
    resourceVersion: "1489"
    uid: 7620edde-d7d9-4556-b94e-13373fefcd4c
  spec:
    clusters:
    - name: member1
      replicas: 1
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 1
    resource:
      apiVersion: batch/v1
      kind: Job
      name: done
      namespace: default
      resourceVersion: "407"
      uid: dad241e8-209b-4651-b3b5-45f2aab6b79e
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        completionTime: "2026-12-29T17:30:51Z"
        conditions:
        - lastProbeTime: "2026-12-29T17:30:51Z"
          lastTransitionTime: "2026-12-29T17:30:51Z"
          message: Reached expected number of succeeded pods
          reason: CompletionsReached
          status: "True"
          type: SuccessCriteriaMet
        - lastProbeTime: "2026-12-29T17:30:51Z"
          lastTransitionTime: "2026-12-29T17:30:51Z"
          message: Reached expected number of succeeded pods
          reason: CompletionsReached
          status: "True"
          type: Complete
        startTime: "2026-12-29T17:30:30Z"
        succeeded: 1
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:30Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 3
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 931e9b7f-1efd-4407-87f7-a0cac3c8298c
    name: driver-daemonset
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: driver
      uid: 743643ae-bfa6-464a-8b6d-4f15849dfa0b
    resourceVersion: "1789"
    uid: facb4c3f-77e1-4616-856e-8ff7b0eeed1f
  spec:
    clusters:
    - name: member1
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    resource:
      apiVersion: apps/v1
      kind: DaemonSet
      name: driver
      namespace: default
      resourceVersion: "1742"
      uid: 743643ae-bfa6-464a-8b6d-4f15849dfa0b
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Unhealthy
      status:
        currentNumberScheduled: 1
        desiredNumberScheduled: 1
        generation: 2
        numberAvailable: 1
        numberMisscheduled: 0
        numberReady: 1
        observedGeneration: 2
        resourceTemplateGeneration: 2
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:59Z"
    schedulerObservedGeneration: 3
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:30Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: c21cf526-cae2-4132-844e-1d800a5daabb
    name: ended-pod
    namespace: default
    ownerReferences:
    - apiVersion: v1
      blockOwnerDeletion: true
      controller: true
      kind: Pod
      name: ended
      uid: 6e5851cb-14b2-43bc-95ea-ee6458eaeb74
    resourceVersion: "1463"
    uid: 5a390a23-52f0-4065-bd09-5dd2d2f4ce63
  spec:
    clusters:
    - name: member1
      replicas: 1
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      nodeClaim:
        tolerations:
        - effect: NoExecute
          key: node.kubernetes.io/not-ready
          operator: Exists
          tolerationSeconds: 300
        - effect: NoExecute
          key: node.kubernetes.io/unreachable
          operator: Exists
          tolerationSeconds: 300
    replicas: 1
    resource:
      apiVersion: v1
      kind: Pod
      name: ended
      namespace: default
      resourceVersion: "545"
      uid: 6e5851cb-14b2-43bc-95ea-ee6458eaeb74
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        phase: Succeeded
        qosClass: BestEffort
        startTime: "2026-12-29T17:30:31Z"
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:30Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:32Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:30Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:29Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 8045044c-8716-478c-a815-e2f2a28d3030
    name: failed-job
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: failed
      uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
    resourceVersion: "1510"
    uid: 7dd2378b-d7f5-40f6-9e64-6a0117973dc8
  spec:
    clusters:
    - name: member1
      replicas: 1
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 1
    resource:
      apiVersion: batch/v1
      kind: Job
      name: failed
      namespace: default
      resourceVersion: "442"
      uid: a28b4d85-9402-4e7d-9f2e-7a31e22d0c7c
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        conditions:
        - lastProbeTime: "2026-12-29T17:30:52Z"
          lastTransitionTime: "2026-12-29T17:30:52Z"
          message: Job has reached the specified backoff limit
          reason: BackoffLimitExceeded
          status: "True"
          type: FailureTarget
        - lastProbeTime: "2026-12-29T17:30:52Z"
          lastTransitionTime: "2026-12-29T17:30:52Z"
          message: Job has reached the specified backoff limit
          reason: BackoffLimitExceeded
          status: "True"
          type: Failed
        failed: 1
        startTime: "2026-12-29T17:30:30Z"
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:30Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 4
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 2e676ae9-6339-495e-a25c-e3e262337f21
    name: halfway-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: halfway
      uid: d1b0c2d5-1cf2-4f15-bfd2-06fc1ac4ed96
    resourceVersion: "1938"
    uid: eafcf189-f68d-45f5-a565-353f516815e8
  spec:
    clusters:
    - name: member1
      replicas: 4
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 4
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: halfway
      namespace: default
      resourceVersion: "1895"
      uid: d1b0c2d5-1cf2-4f15-bfd2-06fc1ac4ed96
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Unhealthy
      status:
        availableReplicas: 5
        generation: 3
        observedGeneration: 3
        readyReplicas: 5
        replicas: 5
        resourceTemplateGeneration: 4
        updatedReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:28Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:31:02Z"
    schedulerObservedGeneration: 4
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
      propagationpolicy.karmada.io/name: held
      propagationpolicy.karmada.io/namespace: default
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 5
    labels:
      propagationpolicy.karmada.io/permanent-id: 76699bd9-8a56-4601-88b0-939adab78a37
      resourcebinding.karmada.io/permanent-id: 68f7420a-e37a-4d29-b414-f58caf193dd2
    name: held-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: held
      uid: ddc1b522-3b92-41bf-83ec-3b7a2c542fc2
    resourceVersion: "1739"
    uid: 90f0c988-60d1-4e18-b955-b1ad74c2a3a9
  spec:
    clusters:
    - name: member1
      replicas: 5
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 5
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: held
      namespace: default
      resourceVersion: "1685"
      uid: ddc1b522-3b92-41bf-83ec-3b7a2c542fc2
    schedulerName: default-scheduler
    suspension:
      dispatching: true
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        availableReplicas: 2
        generation: 1
        observedGeneration: 1
        readyReplicas: 2
        replicas: 2
        resourceTemplateGeneration: 2
        updatedReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:28Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:59Z"
    schedulerObservedGeneration: 5
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
      propagationpolicy.karmada.io/name: lazy
      propagationpolicy.karmada.io/namespace: default
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      propagationpolicy.karmada.io/permanent-id: 7e8c0fab-2ade-4fa5-9a39-84aa24c9b9ef
      resourcebinding.karmada.io/permanent-id: eb528dda-9f5d-4fca-8001-c44db8b21d4b
    name: lazy-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: lazy
      uid: 06b868a7-b370-42f6-8316-3f30ac74ae35
    resourceVersion: "951"
    uid: 4fa1cbaf-bd84-46ea-ad87-545c8d151d00
  spec:
    clusters:
    - name: member1
      replicas: 2
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 2
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: lazy
      namespace: default
      resourceVersion: "327"
      uid: 06b868a7-b370-42f6-8316-3f30ac74ae35
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        availableReplicas: 2
        generation: 1
        observedGeneration: 1
        readyReplicas: 2
        replicas: 2
        resourceTemplateGeneration: 2
        updatedReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:30Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:29Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 3
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: d70a43d9-dc33-4d81-a0b9-7e72703c89a5
    name: paused-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: paused
      uid: 56a022f1-e37d-4b6d-b242-a6af10aba5cd
    resourceVersion: "1309"
    uid: 99fca2cf-256a-4f14-8ce2-666959856c60
  spec:
    clusters:
    - name: member1
      replicas: 4
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 4
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: paused
      namespace: default
      resourceVersion: "1270"
      uid: 56a022f1-e37d-4b6d-b242-a6af10aba5cd
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        availableReplicas: 4
        generation: 2
        observedGeneration: 2
        readyReplicas: 4
        replicas: 4
        resourceTemplateGeneration: 3
        updatedReplicas: 4
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:28Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:28Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:49Z"
    schedulerObservedGeneration: 3
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 6
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: dc96d8bd-5fc6-4c06-b25b-0c5413095359
    name: restarted-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: restarted
      uid: 17519c12-ab22-4cff-a2e5-c21013b82128
    resourceVersion: "1973"
    uid: e7ca365c-a067-45cd-86c0-352c4727300c
  spec:
    clusters:
    - name: member1
      replicas: 3
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 3
    rescheduleTriggeredAt: "2026-12-29T17:31:00Z"
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: restarted
      namespace: default
      resourceVersion: "1306"
      uid: 17519c12-ab22-4cff-a2e5-c21013b82128
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        availableReplicas: 3
        generation: 3
        observedGeneration: 3
        readyReplicas: 3
        replicas: 3
        resourceTemplateGeneration: 4
        updatedReplicas: 3
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:31:00Z"
    schedulerObservedGeneration: 6
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 5cbccabb-38f4-420e-b701-277475070947
    name: retained-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: retained
      uid: 170698d7-abc8-4516-a1fc-a209daefd4e5
    resourceVersion: "1630"
    uid: af20d255-11e6-4922-8fe9-942dee696f21
  spec:
    clusters:
    - name: member1
      replicas: 2
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 2
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: retained
      namespace: default
      resourceVersion: "336"
      uid: 170698d7-abc8-4516-a1fc-a209daefd4e5
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        availableReplicas: 5
        generation: 2
        observedGeneration: 2
        readyReplicas: 5
        replicas: 5
        resourceTemplateGeneration: 2
        updatedReplicas: 5
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:31Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:29Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:29Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 2
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 3f455268-dd4e-444e-8575-d80357b06a4d
    name: suspended-job
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: suspended
      uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
    resourceVersion: "771"
    uid: 3f9e334a-e86b-426b-b6ae-0b092e303ae0
  spec:
    clusters:
    - name: member1
      replicas: 1
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 1
    resource:
      apiVersion: batch/v1
      kind: Job
      name: suspended
      namespace: default
      resourceVersion: "526"
      uid: 2da54817-c0e6-48cb-9eff-4eb52b31e44d
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Healthy
      status:
        conditions:
        - lastProbeTime: "2026-12-29T17:30:31Z"
          lastTransitionTime: "2026-12-29T17:30:31Z"
          message: Job suspended
          reason: JobSuspended
          status: "True"
          type: Suspended
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:30Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:32Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:30Z"
    schedulerObservedGeneration: 2
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    annotations:
      clusterpropagationpolicy.karmada.io/name: rest
      policy.karmada.io/applied-placement: '{"clusterAffinity":{"clusterNames":["member1"]}}'
    creationTimestamp: "2026-12-29T17:30:28Z"
    finalizers:
    - karmada.io/binding-controller
    generation: 4
    labels:
      clusterpropagationpolicy.karmada.io/permanent-id: bbd9b336-e185-46df-bbb8-0f8d4a688727
      resourcebinding.karmada.io/permanent-id: 11c8bb67-5c6c-4aa9-b01a-3dfe13ad4c07
    name: waiting-deployment
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: waiting
      uid: 9a8d9857-c6b9-4b6f-ab36-06d59731ddc0
    resourceVersion: "1721"
    uid: 5179351d-3957-4429-9f56-89ee35034343
  spec:
    clusters:
    - name: member1
      replicas: 4
    conflictResolution: Abort
    placement:
      clusterAffinity:
        clusterNames:
        - member1
    replicaRequirements:
      resourceRequest:
        cpu: 100m
    replicas: 4
    resource:
      apiVersion: apps/v1
      kind: Deployment
      name: waiting
      namespace: default
      resourceVersion: "1667"
      uid: 9a8d9857-c6b9-4b6f-ab36-06d59731ddc0
    schedulerName: default-scheduler
  status:
    aggregatedStatus:
    - applied: true
      clusterName: member1
      health: Unhealthy
      status:
        availableReplicas: 4
        generation: 3
        observedGeneration: 3
        readyReplicas: 4
        replicas: 4
        resourceTemplateGeneration: 4
    conditions:
    - lastTransitionTime: "2026-12-29T17:30:28Z"
      message: Binding has been scheduled successfully.
      reason: Success
      status: "True"
      type: Scheduled
    - lastTransitionTime: "2026-12-29T17:30:29Z"
      message: All works have been successfully applied
      reason: FullyAppliedSuccess
      status: "True"
      type: FullyApplied
    lastScheduledTime: "2026-12-29T17:30:59Z"
    schedulerObservedGeneration: 4
kind: List
metadata:
  resourceVersion: ""
