name: budget-health-2
description: 'A drained PodDisruptionBudget is Healthy once it has its pods, or for a moment before its controller has looked.'
duration: 50s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 30s}}
clusters:
  - {name: member1, podStartup: 10s}
  - {name: member2, podStartup: 10s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: budgets}, spec: {resourceSelectors: [{apiVersion: policy/v1, kind: PodDisruptionBudget}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: api}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 4, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: of-api}, spec: {minAvailable: 2, selector: {matchLabels: {app: api}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: db}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: db}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {replicas: 4, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: of-db}, spec: {minAvailable: 2, selector: {matchLabels: {app: db}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: of-web}, spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}}
timeline:
  - {at: 10s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
