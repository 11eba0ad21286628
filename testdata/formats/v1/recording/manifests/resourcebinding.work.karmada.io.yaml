apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
    propagationpolicy.karmada.io/name: api
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 939ed10d-150c-42a4-a8d0-eb929d34031d
    resourcebinding.karmada.io/permanent-id: dc283e7a-8a46-4d79-90cc-a60a3d618328
  name: api-deployment
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: api
    uid: 465a82a3-bc47-4782-8399-4154b1be81ae
  resourceVersion: "71"
  uid: 75dadfa4-67bb-4bb3-b6f0-aef9522fa2f7
spec:
  clusters:
  - name: member1
    replicas: 2
  - name: member2
    replicas: 2
  - name: member3
    replicas: 2
  conflictResolution: Abort
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
  replicaRequirements:
    resourceRequest:
      cpu: 100m
  replicas: 6
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: api
    namespace: default
    resourceVersion: "400"
    uid: 465a82a3-bc47-4782-8399-4154b1be81ae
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
  - applied: true
    clusterName: member2
    health: Healthy
    status:
      availableReplicas: 2
      generation: 1
      observedGeneration: 1
      readyReplicas: 2
      replicas: 2
      resourceTemplateGeneration: 2
      updatedReplicas: 2
  - applied: true
    clusterName: member3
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
  - lastTransitionTime: "2026-12-29T17:35:31Z"
    message: Binding has been scheduled successfully.
    reason: Success
    status: "True"
    type: Scheduled
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
  lastScheduledTime: "2026-12-29T17:35:31Z"
  schedulerObservedGeneration: 2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"member2","clusterNames":["member2"]},{"affinityName":"member3","clusterNames":["member3"]}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    propagationpolicy.karmada.io/name: cart
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: c2824a4e-a2d9-483b-89fe-e47c3e075b38
    resourcebinding.karmada.io/permanent-id: 0bb39466-e820-4fdb-a5b7-dd9b8e785bb9
  name: cart-deployment
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: cart
    uid: b041c76e-743b-4713-b744-55cd72e63bbf
  resourceVersion: "72"
  uid: 6d7cb79d-d4dd-4018-bd20-26413f9c6ba3
spec:
  clusters:
  - name: member2
    replicas: 2
  conflictResolution: Abort
  placement:
    clusterAffinities:
    - affinityName: member2
      clusterNames:
      - member2
    - affinityName: member3
      clusterNames:
      - member3
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
  replicaRequirements:
    resourceRequest:
      cpu: 100m
  replicas: 2
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: cart
    namespace: default
    resourceVersion: "407"
    uid: b041c76e-743b-4713-b744-55cd72e63bbf
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member2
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
  - lastTransitionTime: "2026-12-29T17:35:31Z"
    message: Binding has been scheduled successfully.
    reason: Success
    status: "True"
    type: Scheduled
  - lastTransitionTime: "2026-12-29T17:35:31Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
  lastScheduledTime: "2026-12-29T17:35:31Z"
  schedulerObservedGeneration: 2
  schedulerObservingAffinityName: member2
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"member1","clusterNames":["member1"]},{"affinityName":"member3","clusterNames":["member3"]}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    propagationpolicy.karmada.io/name: db
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:31Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: ec862a39-ac10-4d80-b48e-b19d3e17ce9c
    resourcebinding.karmada.io/permanent-id: d8ade485-af5c-4114-b607-e0eefc0f82a5
  name: db-statefulset
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: db
    uid: 0803037a-8613-42ce-baa5-7451fd169fcf
  resourceVersion: "73"
  uid: 766bce47-3bed-4f87-b1e4-4e3e813940ff
spec:
  clusters:
  - name: member1
    replicas: 1
  conflictResolution: Abort
  placement:
    clusterAffinities:
    - affinityName: member1
      clusterNames:
      - member1
    - affinityName: member3
      clusterNames:
      - member3
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
  replicaRequirements:
    resourceRequest:
      cpu: 100m
  replicas: 1
  resource:
    apiVersion: apps/v1
    kind: StatefulSet
    name: db
    namespace: default
    resourceVersion: "427"
    uid: 0803037a-8613-42ce-baa5-7451fd169fcf
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
    status:
      availableReplicas: 1
      currentReplicas: 1
      generation: 1
      readyReplicas: 1
      replicas: 1
      resourceTemplateGeneration: 1
      updatedReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: Binding has been scheduled successfully.
    reason: Success
    status: "True"
    type: Scheduled
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
  lastScheduledTime: "2026-12-29T17:35:32Z"
  schedulerObservedGeneration: 2
  schedulerObservingAffinityName: member1
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: "2026-12-29T17:35:32Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 1
  labels:
    resourcebinding.karmada.io/depended-by-69c6c647cc: 89bd739d-235f-4e13-930f-442818385770
    resourcebinding.karmada.io/permanent-id: bd66e24c-31ff-4325-838a-c1fb5ee5b9b8
  name: password-secret
  namespace: default
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Secret
    name: password
    uid: 0fbf1371-f747-43e3-b032-cfde8cbae7e5
  resourceVersion: "74"
  uid: ebeee72a-9dbc-44fb-9830-ff17156a4e7f
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - name: member1
      replicas: 2
    name: web-deployment
    namespace: default
  resource:
    apiVersion: v1
    kind: Secret
    name: password
    namespace: default
    resourceVersion: "392"
    uid: 0fbf1371-f747-43e3-b032-cfde8cbae7e5
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
  conditions:
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"member3","clusterNames":["member3"]}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    propagationpolicy.karmada.io/name: search
    propagationpolicy.karmada.io/namespace: default
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 0c8f1a66-e177-4a07-aac3-ca56c6dfb2c3
    resourcebinding.karmada.io/permanent-id: e3d733eb-e3f2-4bff-aad0-b92bfe58c208
  name: search-deployment
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: search
    uid: 192bf439-fa42-498d-9eed-e9232239fcdb
  resourceVersion: "75"
  uid: 7d966166-aac8-46bd-b206-79e3fa87acff
spec:
  clusters:
  - name: member3
    replicas: 2
  conflictResolution: Abort
  placement:
    clusterAffinities:
    - affinityName: member3
      clusterNames:
      - member3
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
  replicaRequirements:
    resourceRequest:
      cpu: 100m
  replicas: 2
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: search
    namespace: default
    resourceVersion: "415"
    uid: 192bf439-fa42-498d-9eed-e9232239fcdb
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - applied: true
    clusterName: member3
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
  - lastTransitionTime: "2026-12-29T17:35:31Z"
    message: Binding has been scheduled successfully.
    reason: Success
    status: "True"
    type: Scheduled
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
  lastScheduledTime: "2026-12-29T17:35:31Z"
  schedulerObservedGeneration: 2
  schedulerObservingAffinityName: member3
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: "2026-12-29T17:35:32Z"
  finalizers:
  - karmada.io/binding-controller
  generation: 1
  labels:
    resourcebinding.karmada.io/depended-by-69c6c647cc: 89bd739d-235f-4e13-930f-442818385770
    resourcebinding.karmada.io/permanent-id: ff34f668-e2a6-4627-bea4-2dc8754cb435
  name: settings-configmap
  namespace: default
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: ConfigMap
    name: settings
    uid: f1dfe16b-b859-4db1-bcf4-cf316e90614e
  resourceVersion: "76"
  uid: ca647e57-7f53-4dd6-a066-38acbf4bbd3c
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - name: member1
      replicas: 2
    name: web-deployment
    namespace: default
  resource:
    apiVersion: v1
    kind: ConfigMap
    name: settings
    namespace: default
    resourceVersion: "393"
    uid: f1dfe16b-b859-4db1-bcf4-cf316e90614e
status:
  aggregatedStatus:
  - applied: true
    clusterName: member1
    health: Healthy
  conditions:
  - lastTransitionTime: "2026-12-29T17:35:32Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations:
    policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"member1","clusterNames":["member1"]},{"affinityName":"member2","clusterNames":["member2"]},{"affinityName":"member3","clusterNames":["member3"]}],"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
    propagationpolicy.karmada.io/name: web
    propagationpolicy.karmada.io/namespace: default
    resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"default","name":"settings"},{"apiVersion":"v1","kind":"Secret","namespace":"default","name":"password"}]'
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/binding-controller
  - karmada.io/binding-dependencies-distributor
  generation: 2
  labels:
    propagationpolicy.karmada.io/permanent-id: 991e8ea6-edff-40d8-90c4-260d67db9de9
    resourcebinding.karmada.io/permanent-id: 89bd739d-235f-4e13-930f-442818385770
  name: web-deployment
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 11b9afc1-56f0-4a53-82da-723ab99cf4f2
  resourceVersion: "77"
  uid: e9bc9045-2206-48ae-a506-e052e08c2b8b
spec:
  clusters:
  - name: member1
    replicas: 2
  conflictResolution: Abort
  placement:
    clusterAffinities:
    - affinityName: member1
      clusterNames:
      - member1
    - affinityName: member2
      clusterNames:
      - member2
    - affinityName: member3
      clusterNames:
      - member3
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
      weightPreference:
        dynamicWeight: AvailableReplicas
  propagateDeps: true
  replicaRequirements:
    resourceRequest:
      cpu: 100m
  replicas: 2
  resource:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: default
    resourceVersion: "397"
    uid: 11b9afc1-56f0-4a53-82da-723ab99cf4f2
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
  - lastTransitionTime: "2026-12-29T17:35:30Z"
    message: Binding has been scheduled successfully.
    reason: Success
    status: "True"
    type: Scheduled
  - lastTransitionTime: "2026-12-29T17:35:31Z"
    message: All works have been successfully applied
    reason: FullyAppliedSuccess
    status: "True"
    type: FullyApplied
  lastScheduledTime: "2026-12-29T17:35:30Z"
  schedulerObservedGeneration: 2
  schedulerObservingAffinityName: member1
