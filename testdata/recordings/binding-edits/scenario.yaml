name: binding-edits
description: 'Bindings are edited by hand: scheduling is suspended, a task that never purges is released, and workloads change while they are being evicted.'
duration: 150s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s}}
clusters:
  - {name: member1}
  - {name: member2, podStartup: 25s}
  - {name: member3}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: never}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: never}], placement: {clusterAffinities: [{affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 15}, purgeMode: Never}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: never}, spec: {replicas: 2, selector: {matchLabels: {app: never}}, template: {metadata: {labels: {app: never}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: zero}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: zero}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: zero}, spec: {replicas: 2, selector: {matchLabels: {app: zero}}, template: {metadata: {labels: {app: zero}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: deleted}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: deleted}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: deleted}, spec: {replicas: 2, selector: {matchLabels: {app: deleted}}, template: {metadata: {labels: {app: deleted}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: back}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: back}], placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: back}, spec: {replicas: 4, selector: {matchLabels: {app: back}}, template: {metadata: {labels: {app: back}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: edited}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: edited}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: edited}, spec: {replicas: 2, selector: {matchLabels: {app: edited}}, template: {metadata: {labels: {app: edited}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: twice}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: twice}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: twice}, spec: {replicas: 2, selector: {matchLabels: {app: twice}}, template: {metadata: {labels: {app: twice}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fresh}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fresh}], placement: {clusterAffinity: {clusterNames: [member1, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fresh}, spec: {replicas: 4, selector: {matchLabels: {app: fresh}}, template: {metadata: {labels: {app: fresh}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 6s, crash: {workload: Deployment/never, cluster: member3}}
  - {at: 24s, scale: {workload: Deployment/zero, replicas: 0}}
  - {at: 25s, delete: Deployment/deleted}
  - {at: 26s, apply: [{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: edited}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: edited}], placement: {clusterAffinities: [{affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}]}
  - {at: 27s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: deleted}, spec: {replicas: 3, selector: {matchLabels: {app: deleted}}, template: {metadata: {labels: {app: deleted}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 28s, taint: {cluster: member2, key: example.com/drain, effect: NoExecute}}
  - {at: 34s, untaint: {cluster: member1, key: example.com/drain}}
  - {at: 50s, scale: {workload: Deployment/zero, replicas: 2}}
  - {at: 60s, untaint: {cluster: member2, key: example.com/drain}}
  - {at: 70s, patch: {object: ResourceBinding/fresh-deployment, merge: {spec: {rescheduleTriggeredAt: '2099-01-01T00:00:00Z'}}}}
  - {at: 80s, scale: {workload: Deployment/back, replicas: 7}}
  - {at: 110s, patch: {object: ResourceBinding/never-deployment, merge: {spec: {gracefulEvictionTasks: null}}}}
