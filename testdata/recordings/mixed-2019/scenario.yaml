name: mixed-2019
description: 'Drawn at random, with autoscalers and the descheduler.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s, horizontal-pod-autoscaler-downscale-stabilization: 45s, descheduling-interval: 20s, unschedulable-threshold: 20s}, components: [descheduler, scheduler-estimator]}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 4}, podStartup: 5s}
  - {name: member2, region: west, labels: {tier: gold}, nodes: {count: 5}, podStartup: 5s}
  - {name: member3, region: east, labels: {tier: plain}, nodes: {count: 4}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 4, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: bee}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute}]}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: bee}, spec: {replicas: 4, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: bee, podManagementPolicy: OrderedReady}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 15}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 4, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 2}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 3}, {targetCluster: {clusterNames: [member2]}, weight: 2}, {targetCluster: {clusterNames: [member3]}, weight: 1}]}}}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 2}, {targetCluster: {clusterNames: [member3]}, weight: 3}]}}}, propagateDeps: true, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 2, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: dog}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: dog}, minReplicas: 1, maxReplicas: 14, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}], behavior: {scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 1, periodSeconds: 30}]}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: fox}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fox}, minReplicas: 1, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}], behavior: {scaleDown: {selectPolicy: Disabled}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: eel}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: eel}, minReplicas: 1, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}]}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: gnu}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gnu}, minReplicas: 2, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}], behavior: {scaleDown: {stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 1, periodSeconds: 30}]}}}}
timeline:
  - {at: 0s, load: {workload: Deployment/dog, cpu: 200m}}
  - {at: 0s, load: {workload: Deployment/fox, cpu: 300m}}
  - {at: 0s, load: {workload: Deployment/eel, cpu: 300m}}
  - {at: 0s, load: {workload: Deployment/gnu, cpu: 100m}}
  - {at: 6s, load: {workload: Deployment/eel, cpu: 50m}}
  - {at: 9s, load: {workload: Deployment/dog, cpu: 550m}}
  - {at: 24s, scale: {workload: Deployment/cat, replicas: 9}}
  - {at: 33s, load: {workload: Deployment/fox, cpu: 350m}}
  - {at: 36s, disconnect: {cluster: member3, mode: drop}}
  - {at: 39s, load: {workload: Deployment/eel, cpu: 250m}}
  - {at: 42s, load: {workload: Deployment/fox, cpu: 250m}}
  - {at: 48s, nodes: {cluster: member1, count: 1}}
  - {at: 63s, nodes: {cluster: member1, count: 4}}
  - {at: 66s, load: {workload: Deployment/gnu, cpu: 350m}}
  - {at: 78s, scale: {workload: Deployment/ant, replicas: 12}}
  - {at: 81s, reconnect: member3}
  - {at: 90s, load: {workload: Deployment/gnu, cpu: 250m}}
  - {at: 99s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 4, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 108s, crash: {workload: StatefulSet/bee, cluster: member2}}
  - {at: 114s, scale: {workload: Deployment/cat, replicas: 3}}
  - {at: 120s, scale: {workload: Deployment/ant, replicas: 3}}
