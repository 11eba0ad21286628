apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: 939ed10d-150c-42a4-a8d0-eb929d34031d
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:placement:
          f:replicaScheduling:
            f:replicaDivisionPreference: {}
            f:replicaSchedulingType: {}
        f:resourceSelectors: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: api
  namespace: default
  resourceVersion: "66"
  uid: c90890ac-5863-493e-9044-9d9694c91071
spec:
  conflictResolution: Abort
  placement:
    replicaScheduling:
      replicaDivisionPreference: Weighted
      replicaSchedulingType: Divided
  preemption: Never
  priority: 0
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: api
    namespace: default
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: c2824a4e-a2d9-483b-89fe-e47c3e075b38
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:placement:
          f:clusterAffinities: {}
          f:replicaScheduling:
            f:replicaDivisionPreference: {}
            f:replicaSchedulingType: {}
            f:weightPreference:
              f:dynamicWeight: {}
        f:resourceSelectors: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: cart
  namespace: default
  resourceVersion: "67"
  uid: f9893321-6599-416e-89f6-bf74964c1ba4
spec:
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
  preemption: Never
  priority: 0
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: cart
    namespace: default
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: ec862a39-ac10-4d80-b48e-b19d3e17ce9c
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:placement:
          f:clusterAffinities: {}
          f:replicaScheduling:
            f:replicaDivisionPreference: {}
            f:replicaSchedulingType: {}
            f:weightPreference:
              f:dynamicWeight: {}
        f:resourceSelectors: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: db
  namespace: default
  resourceVersion: "68"
  uid: c1460678-0c6c-445f-890f-d137f17766a3
spec:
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
  preemption: Never
  priority: 0
  resourceSelectors:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: db
    namespace: default
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: 0c8f1a66-e177-4a07-aac3-ca56c6dfb2c3
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:placement:
          f:clusterAffinities: {}
          f:replicaScheduling:
            f:replicaDivisionPreference: {}
            f:replicaSchedulingType: {}
            f:weightPreference:
              f:dynamicWeight: {}
        f:resourceSelectors: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: search
  namespace: default
  resourceVersion: "69"
  uid: f7cceec9-8678-43fe-84a7-b9834d235402
spec:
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
  preemption: Never
  priority: 0
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: search
    namespace: default
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  creationTimestamp: "2026-12-29T17:35:30Z"
  finalizers:
  - karmada.io/propagation-policy-controller
  generation: 1
  labels:
    propagationpolicy.karmada.io/permanent-id: 991e8ea6-edff-40d8-90c4-260d67db9de9
  managedFields:
  - apiVersion: policy.karmada.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:placement:
          f:clusterAffinities: {}
          f:replicaScheduling:
            f:replicaDivisionPreference: {}
            f:replicaSchedulingType: {}
            f:weightPreference:
              f:dynamicWeight: {}
        f:propagateDeps: {}
        f:resourceSelectors: {}
    manager: kubectl
    operation: Apply
    time: "2026-12-29T17:35:30Z"
  name: web
  namespace: default
  resourceVersion: "70"
  uid: 0992837b-642d-4adb-874f-c1116a4ffb44
spec:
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
  preemption: Never
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
    namespace: default
  schedulerName: default-scheduler
