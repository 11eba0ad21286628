name: quota-back-off
description: A propagated quota refuses the pods of three kinds, and is raised while their controllers back off.
duration: 110s
clusters:
  - {name: member1}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: team}, spec: {resourceSelectors: [{apiVersion: v1, kind: ResourceQuota, name: team}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: '3'}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: db}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: db}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 1, serviceName: db, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: batch}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: batch}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: late}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: late}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
timeline:
  - {at: 5s, scale: {workload: Deployment/web, replicas: 5}}
  - {at: 5s, scale: {workload: StatefulSet/db, replicas: 2}}
  - {at: 5s, apply: [{apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}]}
  - {at: 22s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: late}, spec: {replicas: 2, selector: {matchLabels: {app: late}}, template: {metadata: {labels: {app: late}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}]}
  - {at: 30s, patch: {object: ResourceQuota/team, merge: {spec: {hard: {pods: '20'}}}}}
