name: pods-overlooked
description: 'Pods that only anti-affinity keeps Pending are not looked at again when the pods in their way go, until the queue is flushed.'
duration: 365s
clusters:
  - {name: member1, nodes: {count: 2}}
  - {name: member2, nodes: {count: 2}}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member1}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: rival}, {apiVersion: apps/v1, kind: Deployment, name: picky}], placement: {clusterAffinity: {clusterNames: [member1]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member2}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: db}, {apiVersion: apps/v1, kind: Deployment, name: web}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: rival}, spec: {replicas: 2, selector: {matchLabels: {app: rival}}, template: {metadata: {labels: {app: rival}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: picky}, spec: {replicas: 0, selector: {matchLabels: {app: picky}}, template: {metadata: {labels: {app: picky}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: rival}}, topologyKey: kubernetes.io/hostname}, {labelSelector: {matchLabels: {app: picky}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}, {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 2s, scale: {workload: picky, replicas: 2}}
  - {at: 3s, scale: {workload: web, replicas: 2}}
  - {at: 15s, scale: {workload: rival, replicas: 0}}
  - {at: 16s, scale: {workload: db, replicas: 1}}
