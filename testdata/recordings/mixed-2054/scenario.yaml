name: mixed-2054
description: 'Drawn at random, with edits in members and restarts.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s, leader-elect: false}}
clusters:
  - {name: member1, region: west, labels: {tier: plain}, nodes: {count: 2}, podStartup: 5s}
  - {name: member2, region: east, labels: {tier: plain}, nodes: {count: 3}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 6, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: bee}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: cat}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, serviceName: cat, podManagementPolicy: OrderedReady, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 3}, {targetCluster: {clusterNames: [member2]}, weight: 5}]}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 7, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 6, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
timeline:
  - {at: 6s, patch: {object: PropagationPolicy/cat, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 15s, createInMember: {cluster: member2, manifests: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: bee}, spec: {replicas: 1, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: bee, podManagementPolicy: OrderedReady, minReadySeconds: 8}}]}}
  - {at: 18s, editInMember: {cluster: member2, object: Deployment/gnu, merge: {spec: {replicas: 1}}}}
  - {at: 21s, apply: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: bee}, spec: {replicas: 6, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: bee, podManagementPolicy: OrderedReady, minReadySeconds: 8}}]}
  - {at: 27s, deleteInMember: {cluster: member2, object: StatefulSet/cat}}
  - {at: 42s, delete: Deployment/ant}
  - {at: 48s, delete: Deployment/fox}
  - {at: 54s, scale: {workload: Deployment/gnu, replicas: 9}}
  - {at: 57s, patch: {object: Cluster/member2, merge: {metadata: {labels: {tier: plain}}}}}
  - {at: 63s, scale: {workload: Deployment/dog, replicas: 4}}
  - {at: 75s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 3, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 78s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 3, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}]}
  - {at: 84s, patch: {object: PropagationPolicy/bee, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 87s, patch: {object: PropagationPolicy/fox, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 90s, patch: {object: PropagationPolicy/cat, merge: {spec: {suspension: null}}}}
  - {at: 93s, nodes: {cluster: member1, count: 1}}
  - {at: 96s, delete: Deployment/eel}
  - {at: 99s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 3, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 105s, nodes: {cluster: member1, count: 4}}
  - {at: 108s, restart: {component: scheduler, downtime: 15s}}
  - {at: 111s, patch: {object: Cluster/member2, merge: {metadata: {labels: {tier: gold}}}}}
  - {at: 114s, restart: {component: controller-manager, downtime: 25s}}
  - {at: 117s, scale: {workload: Deployment/dog, replicas: 6}}
  - {at: 123s, patch: {object: PropagationPolicy/ant, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 129s, patch: {object: PropagationPolicy/eel, merge: {spec: {conflictResolution: Overwrite}}}}
