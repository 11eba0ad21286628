name: mixed-2018
description: 'Drawn at random, with edits in members and a federated quota.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, FederatedQuotaEnforcement: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 3}, podStartup: 12s}
  - {name: member2, region: west, labels: {tier: gold}, nodes: {count: 5}, podStartup: 5s}
  - {name: member3, region: east, labels: {tier: gold}, nodes: {count: 3}, podStartup: 12s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: 22450m}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ant}, spec: {replicas: 6, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, serviceName: ant, podManagementPolicy: Parallel, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, propagateDeps: true}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: cat, podManagementPolicy: Parallel, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 5, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: fox}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: fox, podManagementPolicy: Parallel}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 6, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 6s, createInMember: {cluster: member3, manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 1, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}]}}
  - {at: 12s, deleteInMember: {cluster: member1, object: Deployment/gnu}}
  - {at: 18s, createInMember: {cluster: member3, manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 1, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}}
  - {at: 21s, scale: {workload: Deployment/eel, replicas: 14}}
  - {at: 27s, scale: {workload: Deployment/eel, replicas: 4}}
  - {at: 33s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: 15434m}}}}}
  - {at: 39s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 6, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 48s, scale: {workload: Deployment/gnu, replicas: 9}}
  - {at: 51s, nodes: {cluster: member2, count: 1}}
  - {at: 54s, patch: {object: PropagationPolicy/cat, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 60s, patch: {object: PropagationPolicy/bee, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 66s, deleteInMember: {cluster: member3, object: StatefulSet/cat}}
  - {at: 72s, delete: StatefulSet/ant}
  - {at: 75s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 6, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 81s, delete: StatefulSet/fox}
  - {at: 90s, apply: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: fox}, spec: {replicas: 3, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: fox, podManagementPolicy: Parallel}}]}
  - {at: 93s, patch: {object: PropagationPolicy/fox, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 96s, apply: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ant}, spec: {replicas: 3, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, serviceName: ant, podManagementPolicy: Parallel, minReadySeconds: 8}}]}
  - {at: 108s, patch: {object: PropagationPolicy/ant, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 111s, nodes: {cluster: member2, count: 4}}
  - {at: 120s, patch: {object: PropagationPolicy/cat, merge: {spec: {suspension: null}}}}
  - {at: 123s, patch: {object: PropagationPolicy/dog, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 126s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: 66150m}}}}}
