name: credentials-and-discovery
description: One cluster's Secret is deleted, and the other's discovery fails in part. A taint policy follows CompleteAPIEnablements.
duration: 130s
karmada: {featureGates: {Failover: true}}
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: apis}, spec: {addOnConditions: [{conditionType: CompleteAPIEnablements, operator: In, statusValues: ['False']}], removeOnConditions: [{conditionType: CompleteAPIEnablements, operator: In, statusValues: ['True']}], taints: [{key: example.com/apis, effect: NoSchedule}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {clusterAffinity: {clusterNames: [member1, member2]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 2s, credentialsLost: member1}
  - {at: 5s, scale: {workload: web, replicas: 3}}
  - {at: 10s, discoveryOutage: {cluster: member2, apis: [metrics.k8s.io]}}
  - {at: 35s, discoveryRestored: member2}
  - {at: 48s, credentialsRestored: member1}
