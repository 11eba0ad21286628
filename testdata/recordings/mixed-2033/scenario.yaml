name: mixed-2033
description: 'Drawn at random, with autoscalers and the descheduler.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s, horizontal-pod-autoscaler-downscale-stabilization: 45s, descheduling-interval: 20s, unschedulable-threshold: 20s}, components: [descheduler, scheduler-estimator]}
clusters:
  - {name: member1, region: east, labels: {tier: plain}, nodes: {count: 3}, podStartup: 12s}
  - {name: member2, region: east, labels: {tier: plain}, nodes: {count: 2}, podStartup: 12s}
  - {name: member3, region: east, labels: {tier: plain}, nodes: {count: 5}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: ant}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 15}]}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ant}, spec: {replicas: 5, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, serviceName: ant, podManagementPolicy: OrderedReady}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterAffinity: {clusterNames: [member1, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, clusterTolerations: [{key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 40}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 2, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 4, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 6, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 4, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 2, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: eel}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: eel}, minReplicas: 1, maxReplicas: 14, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: cat}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cat}, minReplicas: 2, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}]}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: gnu}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gnu}, minReplicas: 1, maxReplicas: 14, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 50m}}}]}}
  - {apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: bee}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bee}, minReplicas: 1, maxReplicas: 8, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}
timeline:
  - {at: 0s, load: {workload: Deployment/eel, cpu: 300m}}
  - {at: 0s, load: {workload: Deployment/cat, cpu: 200m}}
  - {at: 0s, load: {workload: Deployment/gnu, cpu: 100m}}
  - {at: 0s, load: {workload: Deployment/bee, cpu: 100m}}
  - {at: 6s, scale: {workload: Deployment/fox, replicas: 12}}
  - {at: 9s, load: {workload: Deployment/bee, cpu: 350m}}
  - {at: 15s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 21s, load: {workload: Deployment/cat, cpu: 550m}}
  - {at: 24s, load: {workload: Deployment/eel, cpu: 550m}}
  - {at: 51s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 4, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 63s, load: {workload: Deployment/gnu, cpu: 150m}}
  - {at: 87s, untaint: {cluster: member1, key: example.com/drain}}
  - {at: 93s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 2, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}}}]}
  - {at: 96s, scale: {workload: Deployment/dog, replicas: 12}}
  - {at: 105s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 108s, scale: {workload: Deployment/dog, replicas: 3}}
  - {at: 114s, crash: {workload: StatefulSet/ant, cluster: member2}}
  - {at: 120s, scale: {workload: Deployment/fox, replicas: 3}}
  - {at: 126s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 2, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:2', resources: {requests: {cpu: 100m}}}]}}}}]}
