name: restart-in-flight
description: 'The controller manager restarts amid tolerations, evictions and an application failover, and later the scheduler amid evictions.'
duration: 190s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, leader-elect: false, graceful-eviction-timeout: 70s}}
clusters:
  - {name: member1}
  - {name: member2, podStartup: 25s}
  - {name: member3}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: patient}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: patient}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute, tolerationSeconds: 50}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: patient}, spec: {replicas: 2, selector: {matchLabels: {app: patient}}, template: {metadata: {labels: {app: patient}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: moving}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: moving}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: moving}, spec: {replicas: 2, selector: {matchLabels: {app: moving}}, template: {metadata: {labels: {app: moving}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: stuck}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: stuck}], placement: {clusterAffinity: {clusterNames: [member1]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: stuck}, spec: {replicas: 2, selector: {matchLabels: {app: stuck}}, template: {metadata: {labels: {app: stuck}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: direct}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: direct}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, failover: {cluster: {purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: direct}, spec: {replicas: 2, selector: {matchLabels: {app: direct}}, template: {metadata: {labels: {app: direct}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: crashing}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: crashing}], placement: {clusterAffinities: [{affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 40}, purgeMode: Gracefully, gracePeriodSeconds: 50}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: crashing}, spec: {replicas: 2, selector: {matchLabels: {app: crashing}}, template: {metadata: {labels: {app: crashing}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gone}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gone}], placement: {clusterAffinity: {clusterNames: [member1, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gone}, spec: {replicas: 2, selector: {matchLabels: {app: gone}}, template: {metadata: {labels: {app: gone}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: scaled}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: scaled}], placement: {clusterAffinity: {clusterNames: [member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: scaled}, spec: {replicas: 2, selector: {matchLabels: {app: scaled}}, template: {metadata: {labels: {app: scaled}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: later}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: later}], placement: {clusterAffinities: [{affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: later}, spec: {replicas: 2, selector: {matchLabels: {app: later}}, template: {metadata: {labels: {app: later}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 6s, crash: {workload: Deployment/crashing, cluster: member3}}
  - {at: 18s, restart: {component: controller-manager, downtime: 20s}}
  - {at: 22s, delete: Deployment/gone}
  - {at: 24s, scale: {workload: Deployment/scaled, replicas: 6}}
  - {at: 26s, deleteInMember: {cluster: member3, object: Deployment/later}}
  - {at: 28s, editInMember: {cluster: member3, object: Deployment/scaled, merge: {spec: {replicas: 5}}}}
  - {at: 110s, restart: {component: scheduler, downtime: 30s}}
  - {at: 114s, taint: {cluster: member3, key: example.com/drain, effect: NoExecute}}
  - {at: 120s, untaint: {cluster: member1, key: example.com/drain}}
