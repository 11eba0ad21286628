name: pods-classes
description: 'The lowest priority yields first, a global default counts, a class that never preempts only goes ahead in the queue, and pods are refused until their class arrives.'
duration: 75s
clusters:
  - {name: member1, nodes: {count: 2}}
  - {name: member2, nodes: {count: 1}}
  - {name: member3, nodes: {count: 2}}
manifests:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 100, globalDefault: true}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: patient}, value: 1000, preemptionPolicy: Never}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: late}, value: 50}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: classes}, spec: {resourceSelectors: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: low}, {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: usual}, {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: high}, {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: patient}], placement: {}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member1}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cheap}, {apiVersion: apps/v1, kind: Deployment, name: plain}, {apiVersion: apps/v1, kind: Deployment, name: urgent}], placement: {clusterAffinity: {clusterNames: [member1]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member2}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: holder}, {apiVersion: apps/v1, kind: Deployment, name: early}, {apiVersion: apps/v1, kind: Deployment, name: polite}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: member3}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: orphan}], placement: {clusterAffinity: {clusterNames: [member3]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cheap}, spec: {replicas: 0, selector: {matchLabels: {app: cheap}}, template: {metadata: {labels: {app: cheap}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}], priorityClassName: low}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: plain}, spec: {replicas: 0, selector: {matchLabels: {app: plain}}, template: {metadata: {labels: {app: plain}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: urgent}, spec: {replicas: 0, selector: {matchLabels: {app: urgent}}, template: {metadata: {labels: {app: urgent}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}], priorityClassName: high}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: holder}, spec: {replicas: 0, selector: {matchLabels: {app: holder}}, template: {metadata: {labels: {app: holder}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early}, spec: {replicas: 0, selector: {matchLabels: {app: early}}, template: {metadata: {labels: {app: early}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: polite}, spec: {replicas: 0, selector: {matchLabels: {app: polite}}, template: {metadata: {labels: {app: polite}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '4'}}}], priorityClassName: patient}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: orphan}, spec: {replicas: 0, selector: {matchLabels: {app: orphan}}, template: {metadata: {labels: {app: orphan}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], priorityClassName: late}}}}
timeline:
  - {at: 2s, scale: {workload: cheap, replicas: 2}}
  - {at: 3s, scale: {workload: holder, replicas: 2}}
  - {at: 4s, scale: {workload: plain, replicas: 2}}
  - {at: 6s, scale: {workload: orphan, replicas: 2}}
  - {at: 12s, scale: {workload: early, replicas: 1}}
  - {at: 15s, scale: {workload: polite, replicas: 1}}
  - {at: 20s, scale: {workload: urgent, replicas: 1}}
  - {at: 30s, apply: [{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterPropagationPolicy, metadata: {name: late}, spec: {resourceSelectors: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: late}], placement: {}}}]}
  - {at: 35s, scale: {workload: urgent, replicas: 3}}
  - {at: 40s, scale: {workload: holder, replicas: 1}}
  - {at: 55s, scale: {workload: urgent, replicas: 0}}
