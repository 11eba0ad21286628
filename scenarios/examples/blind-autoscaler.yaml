name: blind-autoscaler
description: The cluster with 9 of 10 pods dies under a FederatedHPA. What does the autoscaler make of the one pod that it still sees?
duration: 20m

clusters:
  - {name: member1}
  - {name: member2}

manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 10
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - {name: app, image: "web:1", resources: {requests: {cpu: 100m}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        clusterAffinity: {clusterNames: [member1, member2]}
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [member1]}, weight: 9}
              - {targetCluster: {clusterNames: [member2]}, weight: 1}
  - apiVersion: autoscaling.karmada.io/v1alpha1
    kind: FederatedHPA
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 2
      maxReplicas: 200
      metrics:
        - type: Resource
          resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}

timeline:
  - {at: 0s, load: {workload: web, cpu: 500m}}
  - {at: 30s, fail: member1}
  - {at: 4m, recover: member1}

variants:
  - {name: today}
  - {name: hold, set: {karmada.proposals.autoscalerWhenBlind: hold}}
  - {name: noScaleDown, set: {karmada.proposals.autoscalerWhenBlind: noScaleDown}}
  - {name: countAsMissing, set: {karmada.proposals.autoscalerWhenBlind: countAsMissing}}
seeds: 50

expect:
  # It takes the unseen pods to be as busy as that one, and scales until member2's tenth carries the load.
  - {workload: web, at: 3m, replicas: 100}
  - {workload: web, at: end, replicas: 10}
