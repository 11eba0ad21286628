name: mixed-2036
description: 'Drawn at random, with workload affinity and quotas in members.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, WorkloadAffinity: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: east, labels: {tier: gold}, nodes: {count: 3}, podStartup: 12s, syncMode: Pull}
  - {name: member2, region: east, labels: {tier: plain}, nodes: {count: 2}, podStartup: 5s}
  - {name: member3, region: east, labels: {tier: plain}, nodes: {count: 4}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: team}, spec: {resourceSelectors: [{apiVersion: v1, kind: ResourceQuota, name: team}], placement: {clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: '60'}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, failover: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant, labels: {group: g2}}, spec: {replicas: 5, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, failover: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog, labels: {group: g0}}, spec: {replicas: 5, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, preserveResourcesOnDeletion: true, failover: {}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {clusterAffinity: {clusterNames: [member1, member2]}, replicaScheduling: {replicaSchedulingType: Duplicated}}, propagateDeps: true, preserveResourcesOnDeletion: true, failover: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 7, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: gnu}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: gnu, labels: {group: g1}}, spec: {replicas: 3, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: gnu, podManagementPolicy: Parallel}}
timeline:
  - {at: 12s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: eel, labels: {group: g1}}, spec: {replicas: 5, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 24s, patch: {object: Cluster/member1, merge: {metadata: {labels: {tier: plain}}}}}
  - {at: 33s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat, labels: {group: g2}}, spec: {replicas: 4, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 39s, crash: {workload: Deployment/dog, cluster: member2}}
  - {at: 42s, patch: {object: PropagationPolicy/fox, merge: {spec: {suspension: {dispatchingOnClusters: {clusterNames: [member1]}}}}}}
  - {at: 60s, scale: {workload: Deployment/ant, replicas: 1}}
  - {at: 66s, scale: {workload: Deployment/fox, replicas: 4}}
  - {at: 69s, scale: {workload: StatefulSet/gnu, replicas: 4}}
  - {at: 72s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bee, labels: {group: g0}}, spec: {replicas: 7, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, minReadySeconds: 8}}]}
  - {at: 90s, patch: {object: Cluster/member1, merge: {metadata: {labels: {tier: gold}}}}}
  - {at: 99s, patch: {object: ResourceQuota/team, merge: {spec: {hard: {pods: '5'}}}}}
  - {at: 108s, apply: [{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: cat}, spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, name: cat, namespace: default}]}}]}
  - {at: 117s, patch: {object: PropagationPolicy/fox, merge: {spec: {suspension: null}}}}
  - {at: 123s, scale: {workload: Deployment/eel, replicas: 9}}
  - {at: 126s, patch: {object: ResourceQuota/team, merge: {spec: {hard: {pods: '60'}}}}}
  - {at: 129s, scale: {workload: Deployment/bee, replicas: 2}}
