name: quota-scopes
description: Quotas on limits, on pods without requests and on the number of Deployments, and a LimitRange with a maximum.
duration: 60s
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bare}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bare}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: capped}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: capped}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: asking}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: asking}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: huge}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: huge}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
timeline:
  - {at: 2s, createInMember: {cluster: member1, manifests: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: idle}, spec: {hard: {pods: '1'}, scopes: [BestEffort]}}, {apiVersion: v1, kind: ResourceQuota, metadata: {name: busy}, spec: {hard: {limits.cpu: '5'}, scopes: [NotBestEffort]}}]}}
  - {at: 2s, createInMember: {cluster: member2, manifests: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}, spec: {hard: {requests.cpu: '8', count/deployments.apps: '3'}}}, {apiVersion: v1, kind: LimitRange, metadata: {name: bounds}, spec: {limits: [{type: Container, max: {cpu: '2'}}]}}]}}
  - {at: 10s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: capped}, spec: {replicas: 3, selector: {matchLabels: {app: capped}}, template: {metadata: {labels: {app: capped}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}, limits: {cpu: '2'}}}]}}}}]}
  - {at: 15s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: huge}, spec: {replicas: 1, selector: {matchLabels: {app: huge}}, template: {metadata: {labels: {app: huge}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '3'}}}]}}}}]}
  - {at: 20s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bare}, spec: {replicas: 4, selector: {matchLabels: {app: bare}}, template: {metadata: {labels: {app: bare}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 25s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: asking}, spec: {replicas: 2, selector: {matchLabels: {app: asking}}, template: {metadata: {labels: {app: asking}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}]}
  - {at: 35s, delete: Deployment/huge}
