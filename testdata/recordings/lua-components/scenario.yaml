name: lua-components
description: 'A script gives components. ReviseReplica is still called, with a share of 0. One health script never ends.'
duration: 60s
karmada: {featureGates: {Failover: true, MultiplePodTemplatesScheduling: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 30s}}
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
        componentResource:
          luaScript: |
            function GetComponents(widget)
              local components = {}
              for i = 1, widget.spec.parts do
                components[i] = {name = "part-" .. i, replicas = widget.spec.size / widget.spec.parts, replicaRequirements = {resourceRequest = {cpu = widget.spec.cpu or "100m"}}}
              end
              return components
            end
        replicaRevision:
          luaScript: |
            function ReviseReplica(widget, share)
              if widget.spec.revised then
                widget.spec.size = share
              end
              return widget
            end
        healthInterpretation:
          luaScript: |
            function InterpretHealth(widget)
              while widget.spec.endless do end
              return (widget.status or {}).availableReplicas == widget.spec.size
            end
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: none}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: none}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: none}, spec: {size: 4, parts: 0, revised: true, template: {metadata: {labels: {app: none}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: one}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: one}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: one}, spec: {size: 4, parts: 1, revised: true, template: {metadata: {labels: {app: one}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: two}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: two}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: two}, spec: {size: 4, parts: 2, revised: true, template: {metadata: {labels: {app: two}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: whole}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: whole}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: whole}, spec: {size: 4, parts: 2, template: {metadata: {labels: {app: whole}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: too-large}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: too-large}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: too-large}, spec: {size: 4, parts: 2, cpu: '20', template: {metadata: {labels: {app: too-large}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: endless}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: endless}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: endless}, spec: {size: 4, parts: 2, endless: true, template: {metadata: {labels: {app: endless}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 10s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
