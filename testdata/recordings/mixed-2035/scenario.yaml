name: mixed-2035
description: 'Drawn at random, with Jobs and a federated quota.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, FederatedQuotaEnforcement: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: east, labels: {tier: gold}, nodes: {count: 2}, podStartup: 12s}
  - {name: member2, region: east, labels: {tier: gold}, nodes: {count: 5}, podStartup: 5s}
  - {name: member3, region: east, labels: {tier: plain}, nodes: {count: 5}, podStartup: 5s, syncMode: Pull}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: 3150m}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: ant}], placement: {clusterAffinities: [{affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Duplicated}}, failover: {cluster: {purgeMode: Gracefully}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: ant}, spec: {parallelism: 4, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], restartPolicy: Never}}, completions: 4}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 2}], clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 7, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 2}, {targetCluster: {clusterNames: [member2]}, weight: 1}, {targetCluster: {clusterNames: [member3]}, weight: 3}]}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 1, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: dog}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: dog}, spec: {parallelism: 3, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], restartPolicy: Never}}, completions: 7}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: eel}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}, clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: eel}, spec: {parallelism: 4, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}], restartPolicy: Never}}, completions: 4}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, name: fox}], placement: {clusterAffinity: {clusterNames: [member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 5}, {targetCluster: {clusterNames: [member2]}, weight: 7}, {targetCluster: {clusterNames: [member3]}, weight: 2}]}}}, propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 45}, purgeMode: Gracefully, gracePeriodSeconds: 30}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: fox}, spec: {parallelism: 3, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}], restartPolicy: Never}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 2}, {targetCluster: {clusterNames: [member2]}, weight: 1}, {targetCluster: {clusterNames: [member3]}, weight: 7}]}}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 5, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 21s, patch: {object: Job/eel, merge: {spec: {suspend: true}}}}
  - {at: 27s, scale: {workload: Deployment/bee, replicas: 14}}
  - {at: 36s, scale: {workload: Deployment/gnu, replicas: 14}}
  - {at: 39s, scale: {workload: Deployment/cat, replicas: 14}}
  - {at: 42s, patch: {object: Job/fox, merge: {spec: {suspend: true}}}}
  - {at: 48s, patch: {object: Cluster/member1, merge: {metadata: {labels: {tier: plain}}}}}
  - {at: 54s, scale: {workload: Deployment/cat, replicas: 2}}
  - {at: 81s, patch: {object: Job/eel, merge: {spec: {suspend: false}}}}
  - {at: 84s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: 1375m}}}}}
  - {at: 93s, patch: {object: Job/ant, merge: {spec: {parallelism: 2}}}}
  - {at: 99s, patch: {object: Job/dog, merge: {spec: {parallelism: 2}}}}
  - {at: 102s, scale: {workload: Deployment/gnu, replicas: 4}}
  - {at: 105s, patch: {object: Cluster/member1, merge: {metadata: {labels: {tier: gold}}}}}
  - {at: 123s, patch: {object: Job/fox, merge: {spec: {suspend: false}}}}
  - {at: 126s, scale: {workload: Deployment/bee, replicas: 1}}
