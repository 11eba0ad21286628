name: lua-dependencies-and-state
description: 'Scripts name dependencies, reflect what statePreservation looks for, and overrule the health and retention of Deployments.'
duration: 70s
karmada: {featureGates: {Failover: true, StatefulFailoverInjection: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 30s}}
clusters:
  - {name: member1, podStartup: 10s}
  - {name: member2, podStartup: 10s}
kinds:
  - {apiVersion: example.com/v1, kind: Widget, replicas: spec.size, podTemplate: spec.template, like: Deployment}
manifests:
  - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets, singular: widget}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - apiVersion: config.karmada.io/v1alpha1
    kind: ResourceInterpreterCustomization
    metadata: {name: widget}
    spec:
      target: {apiVersion: example.com/v1, kind: Widget}
      customizations:
        replicaResource:
          luaScript: |
            function GetReplicas(widget)
              return widget.spec.size
            end
        replicaRevision:
          luaScript: |
            function ReviseReplica(widget, share)
              widget.spec.size = share
              return widget
            end
        healthInterpretation:
          luaScript: |
            function InterpretHealth(widget)
              local status = widget.status or {}
              return status.observedGeneration == widget.metadata.generation and status.availableReplicas == widget.spec.size
            end
        dependencyInterpretation:
          luaScript: |
            function GetDependencies(widget)
              local namespace = widget.metadata.namespace
              return {
                {apiVersion = "v1", kind = "ConfigMap", namespace = namespace, name = widget.spec.settings},
                {apiVersion = "v1", kind = "ConfigMap", namespace = namespace, labelSelector = {matchLabels = {owner = widget.metadata.name}}},
                {apiVersion = "v1", kind = "ConfigMap", name = "no-namespace"},
              }
            end
        statusReflection:
          luaScript: |
            function ReflectStatus(widget)
              return {pods = {up = (widget.status or {}).readyReplicas}}
            end
  - apiVersion: config.karmada.io/v1alpha1
    kind: ResourceInterpreterCustomization
    metadata: {name: deployment}
    spec:
      target: {apiVersion: apps/v1, kind: Deployment}
      customizations:
        healthInterpretation:
          luaScript: |
            function InterpretHealth(deployment)
              return deployment.status.readyReplicas >= 1
            end
        retention:
          luaScript: |
            function Retain(desired, observed)
              if observed.metadata.labels.pinned == "true" then
                desired.spec.replicas = observed.spec.replicas
              end
              return desired
            end
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: by-name}, data: {k: v}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: no-namespace}, data: {k: v}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: by-label, labels: {owner: follower}}, data: {k: v}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: never-sent, labels: {owner: nameless}}, data: {k: v}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: follower}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: follower}], propagateDeps: true, placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: follower}, spec: {size: 4, settings: by-name, template: {metadata: {labels: {app: follower}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: nameless}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: nameless}], propagateDeps: true, placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: nameless}, spec: {size: 4, template: {metadata: {labels: {app: nameless}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: found}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: found}], failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: example.com/state, jsonPath: '{ .pods.up }'}]}}}, placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: found}, spec: {size: 4, template: {metadata: {labels: {app: found}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: not-found}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: not-found}], failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: example.com/state, jsonPath: '{ .readyReplicas }'}]}}}, placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: not-found}, spec: {size: 4, template: {metadata: {labels: {app: not-found}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: moved}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: moved}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: moved}, spec: {replicas: 4, selector: {matchLabels: {app: moved}}, template: {metadata: {labels: {app: moved}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: pinned}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: pinned}], placement: {clusterTolerations: [{key: example.com/drain, operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: pinned}, spec: {replicas: 4, selector: {matchLabels: {app: pinned}}, template: {metadata: {labels: {app: pinned}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, apply: [{apiVersion: v1, kind: ConfigMap, metadata: {name: later, labels: {owner: follower}}, data: {k: v}}]}
  - {at: 5s, editInMember: {cluster: member2, object: Deployment/pinned, merge: {metadata: {labels: {pinned: 'true'}}, spec: {replicas: 5}}}}
  - {at: 15s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 30s, scale: {workload: Deployment/pinned, replicas: 6}}
  - {at: 50s, scale: {workload: Deployment/pinned, replicas: 8}}
