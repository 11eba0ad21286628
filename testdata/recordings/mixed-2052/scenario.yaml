name: mixed-2052
description: 'Drawn at random, with edits in members and Jobs.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 5}, podStartup: 12s}
  - {name: member2, region: west, labels: {tier: plain}, nodes: {count: 3}, podStartup: 12s}
  - {name: member3, region: east, labels: {tier: gold}, nodes: {count: 4}, podStartup: 12s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 6, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 6, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog, labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}, spec: {replicas: 6, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, serviceName: eel, podManagementPolicy: OrderedReady}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: fox}, spec: {parallelism: 3, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], restartPolicy: Never}}, completions: 7}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 6, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 6s, patch: {object: PropagationPolicy/gnu, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 9s, patch: {object: PropagationPolicy/ant, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 15s, patch: {object: Job/fox, merge: {spec: {suspend: true}}}}
  - {at: 24s, patch: {object: Job/fox, merge: {spec: {suspend: false}}}}
  - {at: 33s, editInMember: {cluster: member3, object: Deployment/gnu, merge: {spec: {replicas: 1}}}}
  - {at: 39s, patch: {object: Cluster/member3, merge: {metadata: {labels: {tier: plain}}}}}
  - {at: 42s, editInMember: {cluster: member1, object: Deployment/dog, merge: {spec: {replicas: 8}}}}
  - {at: 45s, scale: {workload: Deployment/dog, replicas: 9}}
  - {at: 48s, patch: {object: PropagationPolicy/eel, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 54s, patch: {object: PropagationPolicy/bee, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 63s, editInMember: {cluster: member3, object: Deployment/cat, merge: {spec: {replicas: 1}}}}
  - {at: 66s, scale: {workload: Deployment/cat, replicas: 9}}
  - {at: 69s, editInMember: {cluster: member1, object: Deployment/ant, merge: {spec: {replicas: 1}}}}
  - {at: 72s, deleteInMember: {cluster: member1, object: Deployment/dog}}
  - {at: 78s, editInMember: {cluster: member3, object: Deployment/bee, merge: {spec: {replicas: 8}}}}
  - {at: 81s, editInMember: {cluster: member3, object: StatefulSet/eel, merge: {spec: {replicas: 1}}}}
  - {at: 84s, patch: {object: PropagationPolicy/gnu, merge: {spec: {suspension: null}}}}
  - {at: 87s, patch: {object: Cluster/member3, merge: {metadata: {labels: {tier: gold}}}}}
  - {at: 111s, patch: {object: PropagationPolicy/ant, merge: {spec: {suspension: null}}}}
  - {at: 120s, patch: {object: PropagationPolicy/bee, merge: {spec: {suspension: null}}}}
  - {at: 123s, patch: {object: PropagationPolicy/eel, merge: {spec: {suspension: null}}}}
