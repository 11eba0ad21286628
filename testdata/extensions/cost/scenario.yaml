name: cost
description: The home cluster dies. One spare is large and quick, and the other is cheap.
seeds: 50

karmada:
  featureGates: {Failover: true}
  flags: {enable-no-execute-taint-eviction: true}

clusters:
  - {name: home, labels: {cents-per-cpu-hour: "1"}, nodes: {count: 20, cpu: 8, memory: 32Gi}}
  - {name: premium, labels: {cents-per-cpu-hour: "9"}, nodes: {count: 10, cpu: 8, memory: 32Gi}}
  - {name: budget, labels: {cents-per-cpu-hour: "3"}, nodes: {count: 5, cpu: 8, memory: 32Gi}, podStartup: {median: 30s, p90: 45s}}

manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - {name: app, image: "web:1", resources: {requests: {cpu: 1}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement:
        # A score picks among clusters only where a spread constraint leaves some out.
        spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]
        replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}

timeline:
  - {at: 10s, fail: home}
  - {at: 10s, taint: {cluster: home, key: example.com/down, effect: NoExecute}}
