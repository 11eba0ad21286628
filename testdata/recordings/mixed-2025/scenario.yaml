name: mixed-2025
description: 'Drawn at random, with the descheduler and workload affinity.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, WorkloadAffinity: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s, descheduling-interval: 20s, unschedulable-threshold: 20s}, components: [descheduler, scheduler-estimator]}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 5}, podStartup: 5s}
  - {name: member2, region: west, labels: {tier: plain}, nodes: {count: 4}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, preserveResourcesOnDeletion: true, failover: {application: {decisionConditions: {tolerationSeconds: 45}, purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant, labels: {group: g0}}, spec: {replicas: 5, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee, labels: {group: g2}}, spec: {replicas: 1, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 2000m}}}]}}, strategy: {type: Recreate}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: gnu}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, failover: {cluster: {purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: gnu, labels: {group: g1}}, spec: {replicas: 2, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: gnu, podManagementPolicy: Parallel, minReadySeconds: 8}}
timeline:
  - {at: 9s, scale: {workload: Deployment/eel, replicas: 12}}
  - {at: 24s, crash: {workload: StatefulSet/gnu, cluster: member2}}
  - {at: 27s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: dog, labels: {group: g1}}, spec: {replicas: 2, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, strategy: {type: Recreate}}}]}
  - {at: 30s, fail: member2}
  - {at: 33s, disconnect: {cluster: member1, mode: drop}}
  - {at: 39s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat, labels: {group: g0}}, spec: {replicas: 4, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 51s, scale: {workload: Deployment/fox, replicas: 9}}
  - {at: 54s, scale: {workload: Deployment/fox, replicas: 7}}
  - {at: 63s, scale: {workload: Deployment/dog, replicas: 1}}
  - {at: 72s, recover: member2}
  - {at: 81s, apply: [{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: bee}, spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, name: bee, namespace: default}]}}]}
  - {at: 96s, scale: {workload: Deployment/ant, replicas: 6}}
  - {at: 99s, scale: {workload: Deployment/eel, replicas: 3}}
  - {at: 105s, scale: {workload: Deployment/cat, replicas: 4}}
  - {at: 126s, reconnect: member1}
