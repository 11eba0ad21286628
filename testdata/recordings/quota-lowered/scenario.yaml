name: quota-lowered
description: An enforced quota is lowered below what is in use. It refuses a scale-down, an eviction and larger requests, until a deletion makes room.
duration: 110s
karmada: {featureGates: {FederatedQuotaEnforcement: true, Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true}}
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: '20', requests.memory: 1Mi}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: web}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 4, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1', memory: 1Gi}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: api}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 2, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: big}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: big}], placement: {clusterAffinity: {clusterNames: [member2]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: big}, spec: {replicas: 10, selector: {matchLabels: {app: big}}, template: {metadata: {labels: {app: big}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}
timeline:
  - {at: 5s, patch: {object: FederatedResourceQuota/team, merge: {spec: {overall: {cpu: '10'}}}}}
  - {at: 10s, scale: {workload: Deployment/big, replicas: 9}}
  - {at: 15s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 3, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 1500m}}}]}}}}]}
  - {at: 20s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 45s, delete: Deployment/big}
