# Karmada's kinds and a custom one, with little stated and with zero values stated.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: least}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: least}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: zeros, labels: {}}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: "", namespace: "", labelSelector: {matchLabels: {app: zeros}, matchExpressions: []}}]
  association: false
  propagateDeps: false
  priority: 0
  dependentOverrides: []
  preserveResourcesOnDeletion: false
  suspension: {dispatching: false, dispatchingOnClusters: {clusterNames: []}}
  failover: {}
  placement:
    clusterAffinity: {clusterNames: [], exclude: [], labelSelector: {}}
    clusterTolerations: [{key: drain, operator: Exists, value: "", effect: ""}]
    spreadConstraints: [{maxGroups: 0, minGroups: 0}]
    replicaScheduling: {}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: failover}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: failover}]
  propagateDeps: true
  failover: {application: {decisionConditions: {}}, cluster: {}}
  placement:
    clusterAffinities: [{affinityName: main, clusterNames: [member1]}, {affinityName: backup}]
    replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {}, weight: 1}]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: copies}
spec:
  resourceSelectors: [{apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, name: copies}]
  placement:
    replicaScheduling: {replicaSchedulingType: Duplicated}
    spreadConstraints: [{spreadByField: region, maxGroups: 2}, {}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: rules}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: least}]
  overrideRules:
    - targetCluster: {}
      overriders:
        imageOverrider: [{component: Registry, operator: remove, value: ""}]
        commandOverrider: []
        argsOverrider: [{containerName: app, operator: remove, value: []}]
        labelsOverrider: [{operator: add, value: {blank: ""}}]
        fieldOverrider: [{fieldPath: /data/settings, yaml: [{subPath: /mode, operator: remove}]}]
        plaintext: [{path: /spec/paused, operator: remove}, {path: /spec/strategy, operator: add, value: {type: Recreate, rollingUpdate: null}}]
    - overriders: {}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: deprecated}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: zeros}]
  targetCluster: {clusterNames: [member1]}
  overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: 0}]}
---
{apiVersion: policy.karmada.io/v1alpha1, kind: OverridePolicy, metadata: {name: idle}, spec: {resourceSelectors: [{apiVersion: v1, kind: Secret}]}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: rules}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: least}]
  overrideRules: [{overriders: {annotationsOverrider: [{operator: add, value: {team: shop}}]}}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: down}
spec:
  targetClusters: {clusterNames: []}
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
  removeOnConditions: []
  taints: [{key: example.com/down, effect: NoSchedule, value: ""}]
---
{apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: least}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: least}, maxReplicas: 5}}
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: FederatedHPA
metadata: {name: tuned}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: zeros}
  maxReplicas: 5
  metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: "0.5"}}}]
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
---
apiVersion: autoscaling.karmada.io/v1alpha1
kind: CronFederatedHPA
metadata: {name: mornings}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: failover}
  rules: [{name: up, schedule: 0 8 * * *, targetReplicas: 0}]
---
apiVersion: apps.karmada.io/v1alpha1
kind: WorkloadRebalancer
metadata: {name: once}
spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: least}]}
---
apiVersion: example.com/v1
kind: Gadget
metadata: {name: gadget}
spec: {ports: [{port: 80}, {port: 443}], note: ""}
