formatVersion: 1
description: The sources, steps and options that fleet.yaml has no use for.
duration: 10m
karmada: {proposals: {autoscalerWhenBlind: hold}}
clusters: [{name: east, region: east}, {name: west, region: west}]
kinds:
  - apiVersion: example.com/v1
    kind: Agent
    like: DaemonSet
    status: {always: {owner: us}, starting: {phase: Starting}, ready: {phase: Ready}, failed: {phase: Failed}, finished: {phase: Done}}
manifests:
  - {argocd: argocd.yaml, destination: karmada, repos: {"https://git.example/shop": .}, root: .}
  - {apiVersion: example.com/v1, kind: Agent, metadata: {name: agent}, spec: {template: {spec: {containers: [{name: app, image: agent}]}}}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: agent}
    spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Agent}], placement: {}}
workloads: [{selector: {tier: "1"}, podStartup: 3s}]
traffic: [{workload: web, rps: 5}]
timeline:
  - {at: 10s, credentialsLost: west}
  - {at: 15s, credentialsRestored: west}
  - {at: 20s, discoveryOutage: {cluster: west, apis: apps}}
  - {at: 25s, discoveryRestored: west}
  - {at: 30s, metricsDelay: {cluster: west, by: 1m}}
  - {at: 35s, patch: {object: Cluster/west, subresource: status, merge: {status: {conditions: [{type: Checked, status: "True"}]}}}}
  - at: 40s
    apply: {manifests: {flux: flux.yaml, substitute: {ZONE: a}, root: .}, force: true}
  - at: 50s
    apply: {manifests: apps/web.yaml, tool: argocd, syncOptions: PruneLast=true, confirmAfter: 1m, assumeHealthy: Deployment}
  - {at: 60s, apply: {manifests: apps/web.yaml, tool: helm, timeout: 1m, test: true}}
  - {at: 70s, apply: {manifests: apps/web.yaml, app: shop, prune: true, pruneAllowlist: "*"}}
  - {at: 80s, scale: {selector: tier=1, replicas: 3}}
  - {when: [{workload: web, reportedReady: 3, servingNewest: 3}, {cluster: east, state: up}], rebalance: web}
  - at: 3m
    forEach: "*"
    steps: [{cordon: "$cluster"}, {after: 10s, uncordon: "$cluster"}]
expect: [{workload: web, at: end, serving: 3}]
