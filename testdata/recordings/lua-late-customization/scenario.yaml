name: lua-late-customization
description: 'A customization is applied and deleted in mid-run. Nothing is read again until its Widget changes.'
duration: 85s
clusters:
  - {name: member1, podStartup: 10s}
  - {name: member2, podStartup: 10s}
kinds:
  - {apiVersion: example.com/v1, kind: Widget, replicas: spec.size, podTemplate: spec.template, like: Deployment}
manifests:
  - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets, singular: widget}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: touched}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: touched}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: touched}, spec: {size: 4, template: {metadata: {labels: {app: touched}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: untouched}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: untouched}], placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 1}, {targetCluster: {clusterNames: [member2]}, weight: 1}]}}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: untouched}, spec: {size: 4, template: {metadata: {labels: {app: untouched}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
timeline:
  - at: 5s
    apply:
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
  - {at: 20s, scale: {workload: Widget/touched, replicas: 6}}
  - {at: 40s, delete: ResourceInterpreterCustomization/widget}
  - {at: 55s, scale: {workload: Widget/touched, replicas: 8}}
