name: disconnect-drop-restart
description: 'The controller manager restarts while a link loses packets, so that its cache of that member is never filled, and a Pull member loses packets briefly.'
duration: 190s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, leader-elect: false, cluster-failure-threshold: 10m}}
clusters:
  - {name: member1}
  - {name: member2}
  - {name: member3, syncMode: Pull}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: one}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: one}], placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: one}, spec: {replicas: 2, selector: {matchLabels: {app: one}}, template: {metadata: {labels: {app: one}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: two}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: two}], placement: {clusterAffinity: {clusterNames: [member2]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: two}, spec: {replicas: 2, selector: {matchLabels: {app: two}}, template: {metadata: {labels: {app: two}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: three}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: three}], placement: {clusterAffinity: {clusterNames: [member1]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: three}, spec: {replicas: 2, selector: {matchLabels: {app: three}}, template: {metadata: {labels: {app: three}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: pulled}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: pulled}], placement: {clusterAffinity: {clusterNames: [member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: pulled}, spec: {replicas: 2, selector: {matchLabels: {app: pulled}}, template: {metadata: {labels: {app: pulled}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: four}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: four}], placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: four}, spec: {replicas: 2, selector: {matchLabels: {app: four}}, template: {metadata: {labels: {app: four}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, disconnect: {cluster: member1, mode: drop}}
  - {at: 10s, restart: {component: controller-manager, downtime: 5s}}
  - {at: 25s, scale: {workload: Deployment/one, replicas: 6}}
  - {at: 30s, scale: {workload: Deployment/two, replicas: 4}}
  - {at: 50s, delete: Deployment/three}
  - {at: 60s, scale: {workload: Deployment/pulled, replicas: 4}}
  - {at: 62s, disconnect: {cluster: member3, mode: drop}}
  - {at: 100s, reconnect: member1}
  - {at: 110s, reconnect: member3}
  - {at: 120s, scale: {workload: Deployment/pulled, replicas: 5}}
  - {at: 150s, scale: {workload: Deployment/four, replicas: 4}}
