name: mixed-2047
description: 'Drawn at random, with autoscalers and a federated quota.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, FederatedQuotaEnforcement: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, horizontal-pod-autoscaler-downscale-stabilization: 45s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 3}, podStartup: 5s}
  - {name: member2, region: west, labels: {tier: plain}, nodes: {count: 3}, podStartup: 12s}
  - {name: member3, region: west, labels: {tier: gold}, nodes: {count: 2}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: 3900m}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute}]}, failover: {cluster: {purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 4, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 2, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}, {affinityName: to-member1, clusterNames: [member1]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 2, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 3}, {targetCluster: {clusterNames: [member3]}, weight: 7}]}}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 1, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 15}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 4, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: gnu}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 7}, {targetCluster: {clusterNames: [member3]}, weight: 5}]}}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: gnu}, spec: {replicas: 4, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: gnu, podManagementPolicy: Parallel}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: fox}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fox}, minReplicas: 2, maxReplicas: 14, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}]}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: eel}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: eel}, minReplicas: 2, maxReplicas: 14, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}], behavior: {scaleUp: {stabilizationWindowSeconds: 30}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: cat}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cat}, minReplicas: 1, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}], behavior: {scaleUp: {stabilizationWindowSeconds: 30}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: bee}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bee}, minReplicas: 1, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}], behavior: {scaleUp: {stabilizationWindowSeconds: 30}}}}
timeline:
  - {at: 0s, load: {workload: Deployment/fox, cpu: 300m}}
  - {at: 0s, load: {workload: Deployment/eel, cpu: 200m}}
  - {at: 0s, load: {workload: Deployment/cat, cpu: 100m}}
  - {at: 0s, load: {workload: Deployment/bee, cpu: 100m}}
  - {at: 12s, load: {workload: Deployment/bee, cpu: 350m}}
  - {at: 15s, load: {workload: Deployment/cat, cpu: 150m}}
  - {at: 18s, scale: {workload: StatefulSet/gnu, replicas: 14}}
  - {at: 39s, load: {workload: Deployment/eel, cpu: 50m}}
  - {at: 42s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: 10500m}}}}}
  - {at: 51s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 2, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 63s, scale: {workload: Deployment/dog, replicas: 9}}
  - {at: 66s, scale: {workload: Deployment/bee, replicas: 1}}
  - {at: 72s, load: {workload: Deployment/fox, cpu: 550m}}
  - {at: 75s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 4, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 78s, load: {workload: Deployment/fox, cpu: 250m}}
  - {at: 87s, fail: member1}
  - {at: 93s, scale: {workload: Deployment/ant, replicas: 9}}
  - {at: 114s, scale: {workload: StatefulSet/gnu, replicas: 2}}
  - {at: 117s, scale: {workload: Deployment/ant, replicas: 1}}
  - {at: 120s, recover: member1}
  - {at: 129s, scale: {workload: Deployment/dog, replicas: 1}}
