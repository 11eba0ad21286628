name: lua-failing-scripts
description: 'Each script fails for one Widget: on a scale, in a drain, and until the Widget is mended.'
duration: 80s
karmada: {featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 30s}}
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
              assert(widget.spec.breaks ~= "replicas", "broken on purpose")
              return widget.spec.size
            end
        replicaRevision:
          luaScript: |
            function ReviseReplica(widget, share)
              assert(widget.spec.breaks ~= "revision", "broken on purpose")
              widget.spec.size = share
              return widget
            end
        healthInterpretation:
          luaScript: |
            function InterpretHealth(widget)
              local status = widget.status or {}
              return status.observedGeneration == widget.metadata.generation and status.availableReplicas == widget.spec.size
            end
        retention:
          luaScript: |
            function Retain(widget, observed)
              assert(widget.spec.breaks ~= "retention", "broken on purpose")
              return widget
            end
        statusReflection:
          luaScript: |
            function ReflectStatus(widget)
              assert(widget.spec.breaks ~= "reflection", "broken on purpose")
              return widget.status or {}
            end
        statusAggregation:
          luaScript: |
            function AggregateStatus(widget, items)
              assert(widget.spec.breaks ~= "aggregation", "broken on purpose")
              return widget
            end
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: replicas}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: replicas}], placement: {clusterTolerations: [{key: example.com/drain, operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: replicas}, spec: {size: 4, template: {metadata: {labels: {app: replicas}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: revision}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: revision}], placement: {clusterTolerations: [{key: example.com/drain, operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: revision}, spec: {size: 4, template: {metadata: {labels: {app: revision}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: retention}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: retention}], placement: {clusterTolerations: [{key: example.com/drain, operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: retention}, spec: {size: 4, template: {metadata: {labels: {app: retention}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: reflection}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: reflection}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: reflection}, spec: {size: 4, breaks: reflection, template: {metadata: {labels: {app: reflection}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: aggregation}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: aggregation}], placement: {clusterAffinities: [{affinityName: to-member1, clusterNames: [member1]}, {affinityName: to-member2, clusterNames: [member2]}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: aggregation}, spec: {size: 4, breaks: aggregation, template: {metadata: {labels: {app: aggregation}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - {at: 5s, patch: {object: Widget/replicas, merge: {spec: {size: 6, breaks: replicas}}}}
  - {at: 5s, patch: {object: Widget/revision, merge: {spec: {size: 6, breaks: revision}}}}
  - {at: 5s, patch: {object: Widget/retention, merge: {spec: {size: 6, breaks: retention}}}}
  - {at: 10s, taint: {cluster: member1, key: example.com/drain, effect: NoExecute}}
  - {at: 50s, patch: {object: Widget/replicas, merge: {spec: {breaks: nothing}}}}
  - {at: 50s, patch: {object: Widget/revision, merge: {spec: {breaks: nothing}}}}
  - {at: 50s, patch: {object: Widget/retention, merge: {spec: {breaks: nothing}}}}
