name: pods-preempt-apart
description: 'Preemption for a host port and for anti-affinity, and a pod with two terms whose rival is deleted.'
duration: 70s
clusters:
  - {name: member1, nodes: {count: 2}}
  - {name: member2, nodes: {count: 2}}
  - {name: member3, nodes: {count: 2}}
manifests:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: classes}, spec: {resourceSelectors: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: high}], placement: {}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member1}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: shy}, {apiVersion: apps/v1, kind: Deployment, name: pushy}], placement: {clusterAffinity: {clusterNames: [member1]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member2}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: old}, {apiVersion: apps/v1, kind: Deployment, name: new}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member3}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: rival}, {apiVersion: apps/v1, kind: Deployment, name: picky}], placement: {clusterAffinity: {clusterNames: [member3]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: shy}, spec: {replicas: 0, selector: {matchLabels: {app: shy}}, template: {metadata: {labels: {app: shy}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: pushy}, spec: {replicas: 0, selector: {matchLabels: {app: pushy}}, template: {metadata: {labels: {app: pushy}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], priorityClassName: high, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: shy}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: old}, spec: {replicas: 0, selector: {matchLabels: {app: old}}, template: {metadata: {labels: {app: old}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}, ports: [{containerPort: 80, hostPort: 80}]}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: new}, spec: {replicas: 0, selector: {matchLabels: {app: new}}, template: {metadata: {labels: {app: new}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}, ports: [{containerPort: 80, hostPort: 80}]}], priorityClassName: high}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: rival}, spec: {replicas: 0, selector: {matchLabels: {app: rival}}, template: {metadata: {labels: {app: rival}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: picky}, spec: {replicas: 0, selector: {matchLabels: {app: picky}}, template: {metadata: {labels: {app: picky}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: rival}}, topologyKey: kubernetes.io/hostname}, {labelSelector: {matchLabels: {app: picky}}, topologyKey: kubernetes.io/hostname}]}}}}}}
timeline:
  - {at: 2s, scale: {workload: shy, replicas: 2}}
  - {at: 3s, scale: {workload: old, replicas: 2}}
  - {at: 4s, scale: {workload: rival, replicas: 2}}
  - {at: 12s, scale: {workload: picky, replicas: 2}}
  - {at: 20s, scale: {workload: pushy, replicas: 1}}
  - {at: 22s, scale: {workload: new, replicas: 1}}
  - {at: 25s, scale: {workload: rival, replicas: 0}}
  - {at: 45s, scale: {workload: new, replicas: 0}}
