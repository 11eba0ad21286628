name: mixed-2007
description: 'Drawn at random, with workload affinity and a federated quota.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true, WorkloadAffinity: true, FederatedQuotaEnforcement: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 10m, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 2}, podStartup: 5s}
  - {name: member2, region: west, labels: {tier: plain}, nodes: {count: 3}, podStartup: 5s}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: 2800m}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}, failover: {cluster: {purgeMode: Gracefully}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: ant}, spec: {replicas: 2, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, serviceName: ant, podManagementPolicy: OrderedReady}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 45}, purgeMode: Gracefully, gracePeriodSeconds: 60}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog, labels: {group: g1}}, spec: {replicas: 3, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {antiAffinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, propagateDeps: true, failover: {application: {decisionConditions: {tolerationSeconds: 30}, purgeMode: Gracefully, gracePeriodSeconds: 60}, cluster: {purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel, labels: {group: g2}}, spec: {replicas: 4, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, preserveResourcesOnDeletion: true}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: gnu}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, workloadAffinity: {affinity: {groupByLabelKey: group}}, spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}, failover: {cluster: {purgeMode: Directly}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: gnu, labels: {group: g0}}, spec: {replicas: 2, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: gnu, podManagementPolicy: Parallel}}
timeline:
  - {at: 9s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: 7200m}}}}}
  - {at: 12s, apply: [{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: eel}, spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, name: eel, namespace: default}]}}]}
  - {at: 15s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: bee, labels: {group: g1}}, spec: {replicas: 1, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 18s, taint: {cluster: member2, key: example.com/drain, effect: NoExecute}}
  - {at: 27s, untaint: {cluster: member2, key: example.com/drain}}
  - {at: 33s, scale: {workload: StatefulSet/ant, replicas: 14}}
  - {at: 36s, scale: {workload: Deployment/bee, replicas: 9}}
  - {at: 42s, apply: [{apiVersion: apps.karmada.io/v1alpha1, kind: WorkloadRebalancer, metadata: {name: dog}, spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, name: dog, namespace: default}]}}]}
  - {at: 63s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat, labels: {group: g2}}, spec: {replicas: 1, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}}}]}
  - {at: 69s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: fox, labels: {group: g0}}, spec: {replicas: 2, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 84s, scale: {workload: Deployment/cat, replicas: 2}}
  - {at: 96s, scale: {workload: Deployment/fox, replicas: 2}}
  - {at: 102s, scale: {workload: StatefulSet/ant, replicas: 6}}
  - {at: 105s, fail: member1}
  - {at: 111s, recover: member1}
  - {at: 123s, crash: {workload: StatefulSet/gnu, cluster: member1}}
