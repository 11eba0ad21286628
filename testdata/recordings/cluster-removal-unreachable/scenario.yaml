name: cluster-removal-unreachable
description: 'A dead Push cluster and a cut-off Pull cluster are removed, and the first comes back.'
duration: 170s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, cluster-failure-threshold: 10s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1}
  - {name: member2, syncMode: Pull}
  - {name: member3}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: split}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: split}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: split}, spec: {replicas: 6, selector: {matchLabels: {app: split}}, template: {metadata: {labels: {app: split}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: first}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: first}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: first}, spec: {replicas: 2, selector: {matchLabels: {app: first}}, template: {metadata: {labels: {app: first}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: second}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: second}], placement: {clusterAffinities: [{affinityName: to-member2, clusterNames: [member2]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: second}, spec: {replicas: 2, selector: {matchLabels: {app: second}}, template: {metadata: {labels: {app: second}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: only}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: only}], placement: {clusterAffinity: {clusterNames: [member1]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: only}, spec: {replicas: 2, selector: {matchLabels: {app: only}}, template: {metadata: {labels: {app: only}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: kept}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: kept}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member3, clusterNames: [member3]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: kept}, spec: {replicas: 2, selector: {matchLabels: {app: kept}}, template: {metadata: {labels: {app: kept}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: copies}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: copies}], placement: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: copies}, spec: {replicas: 2, selector: {matchLabels: {app: copies}}, template: {metadata: {labels: {app: copies}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, fail: member1}
  - {at: 6s, disconnect: {cluster: member2, mode: drop}}
  - {at: 12s, unjoin: member1}
  - {at: 80s, unjoin: member2}
  - {at: 90s, recover: member1}
  - {at: 120s, scale: {workload: Deployment/only, replicas: 3}}
