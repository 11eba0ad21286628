name: restart-while-not-ready
description: After a restart Karmada watches a member again only once that is Ready and a retry is due, and so misses a deletion there.
duration: 135s
karmada: {flags: {leader-elect: false, cluster-failure-threshold: 1s, cluster-success-threshold: 1s, cluster-status-update-frequency: 2s}}
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {clusterAffinity: {clusterNames: [member1, member2]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 1s, disconnect: member1}
  - {at: 28s, restart: {component: controller-manager, downtime: 2s}}
  - {at: 75s, reconnect: member1}
  - {at: 100s, deleteInMember: {cluster: member1, object: web}}
