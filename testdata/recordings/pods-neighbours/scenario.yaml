name: pods-neighbours
description: 'Affinity to another workload and to itself, an anti-affinity that binds the pods of others, host ports, and a rollout that matchLabelKeys lets surge.'
duration: 70s
clusters:
  - {name: member1, nodes: {count: 4}}
  - {name: member2, nodes: {count: 3}}
  - {name: member3, nodes: {count: 2}}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member1}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cache}, {apiVersion: apps/v1, kind: Deployment, name: web}], placement: {clusterAffinity: {clusterNames: [member1]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member2}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: db}, {apiVersion: apps/v1, kind: Deployment, name: batch}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member3}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: edge}, {apiVersion: apps/v1, kind: Deployment, name: dns}, {apiVersion: apps/v1, kind: Deployment, name: proxy}, {apiVersion: apps/v1, kind: Deployment, name: pack}, {apiVersion: apps/v1, kind: Deployment, name: roll}], placement: {clusterAffinity: {clusterNames: [member3]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cache}, spec: {replicas: 0, selector: {matchLabels: {app: cache}}, template: {metadata: {labels: {app: cache}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: cache}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '2'}}}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: cache}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}, {labelSelector: {matchLabels: {app: batch}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: batch}, spec: {replicas: 0, selector: {matchLabels: {app: batch}}, template: {metadata: {labels: {app: batch}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '3'}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: edge}, spec: {replicas: 2, selector: {matchLabels: {app: edge}}, template: {metadata: {labels: {app: edge}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}, ports: [{containerPort: 80, hostPort: 53}]}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dns}, spec: {replicas: 0, selector: {matchLabels: {app: dns}}, template: {metadata: {labels: {app: dns}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}, ports: [{containerPort: 80, hostPort: 53, protocol: UDP}]}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: proxy}, spec: {replicas: 0, selector: {matchLabels: {app: proxy}}, template: {metadata: {labels: {app: proxy}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}, ports: [{containerPort: 80, hostPort: 53, hostIP: 127.0.0.1}]}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: pack}, spec: {replicas: 0, selector: {matchLabels: {app: pack}}, template: {metadata: {labels: {app: pack}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '2'}}}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: pack}}, topologyKey: kubernetes.io/hostname}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: roll}, spec: {replicas: 2, selector: {matchLabels: {app: roll}}, template: {metadata: {labels: {app: roll}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: roll}}, topologyKey: kubernetes.io/hostname, matchLabelKeys: [pod-template-hash]}]}}}}}}
timeline:
  - {at: 5s, scale: {workload: cache, replicas: 1}}
  - {at: 6s, scale: {workload: batch, replicas: 4}}
  - {at: 7s, scale: {workload: dns, replicas: 3}}
  - {at: 8s, scale: {workload: proxy, replicas: 2}}
  - {at: 9s, scale: {workload: pack, replicas: 5}}
  - {at: 25s, scale: {workload: cache, replicas: 2}}
  - {at: 26s, scale: {workload: db, replicas: 1}}
  - {at: 27s, scale: {workload: edge, replicas: 1}}
  - {at: 40s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: roll}, spec: {replicas: 2, selector: {matchLabels: {app: roll}}, template: {metadata: {labels: {app: roll}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: roll}}, topologyKey: kubernetes.io/hostname, matchLabelKeys: [pod-template-hash]}]}}}}}}]}
