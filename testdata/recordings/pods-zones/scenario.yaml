name: pods-zones
description: 'Spread over zones of unequal size, with too few zones, with a zone that is tainted, and over a label that no node has; anti-affinity by zone.'
duration: 55s
clusters:
  - {name: member1, pools: [{name: a, count: 3, labels: {topology.kubernetes.io/zone: a}}, {name: b, count: 1, labels: {topology.kubernetes.io/zone: b}}]}
  - {name: member2, pools: [{name: a, count: 2, labels: {topology.kubernetes.io/zone: a}}, {name: b, count: 2, labels: {topology.kubernetes.io/zone: b}}, {name: c, count: 1, labels: {topology.kubernetes.io/zone: c}, taints: [{key: dedicated, effect: NoSchedule}]}]}
  - {name: member3, nodes: {count: 2}}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member1}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: uneven}], placement: {clusterAffinity: {clusterNames: [member1]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member2}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ignores}, {apiVersion: apps/v1, kind: Deployment, name: honours}, {apiVersion: apps/v1, kind: Deployment, name: few}, {apiVersion: apps/v1, kind: Deployment, name: quorum}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member3}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: unlabelled}, {apiVersion: apps/v1, kind: Deployment, name: loose}, {apiVersion: apps/v1, kind: Deployment, name: hosts}], placement: {clusterAffinity: {clusterNames: [member3]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: uneven}, spec: {replicas: 0, selector: {matchLabels: {app: uneven}}, template: {metadata: {labels: {app: uneven}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: uneven}}, topologyKey: topology.kubernetes.io/zone}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ignores}, spec: {replicas: 0, selector: {matchLabels: {app: ignores}}, template: {metadata: {labels: {app: ignores}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: ignores}}, topologyKey: topology.kubernetes.io/zone}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: honours}, spec: {replicas: 0, selector: {matchLabels: {app: honours}}, template: {metadata: {labels: {app: honours}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: honours}}, topologyKey: topology.kubernetes.io/zone, nodeTaintsPolicy: Honor}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: few}, spec: {replicas: 0, selector: {matchLabels: {app: few}}, template: {metadata: {labels: {app: few}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], topologySpreadConstraints: [{maxSkew: 2, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: few}}, topologyKey: topology.kubernetes.io/zone, nodeTaintsPolicy: Honor, minDomains: 3}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: quorum}, spec: {replicas: 0, selector: {matchLabels: {app: quorum}}, template: {metadata: {labels: {app: quorum}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: quorum}}, topologyKey: topology.kubernetes.io/zone}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: unlabelled}, spec: {replicas: 0, selector: {matchLabels: {app: unlabelled}}, template: {metadata: {labels: {app: unlabelled}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: unlabelled}}, topologyKey: topology.kubernetes.io/zone}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: loose}, spec: {replicas: 0, selector: {matchLabels: {app: loose}}, template: {metadata: {labels: {app: loose}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: loose}}, topologyKey: topology.kubernetes.io/zone}]}}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: hosts}, spec: {replicas: 0, selector: {matchLabels: {app: hosts}}, template: {metadata: {labels: {app: hosts}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: hosts}}, topologyKey: kubernetes.io/hostname, minDomains: 3}]}}}}
timeline:
  - {at: 5s, scale: {workload: uneven, replicas: 8}}
  - {at: 6s, scale: {workload: ignores, replicas: 5}}
  - {at: 7s, scale: {workload: honours, replicas: 5}}
  - {at: 8s, scale: {workload: few, replicas: 6}}
  - {at: 9s, scale: {workload: quorum, replicas: 3}}
  - {at: 10s, scale: {workload: unlabelled, replicas: 2}}
  - {at: 11s, scale: {workload: loose, replicas: 4}}
  - {at: 12s, scale: {workload: hosts, replicas: 5}}
  - {at: 30s, nodes: {cluster: member1, pool: b, count: 2}}
  - {at: 31s, nodes: {cluster: member3, count: 3}}
