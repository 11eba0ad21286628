name: mixed-2032
description: 'Drawn at random, with edits in members and a custom kind.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: east, labels: {tier: plain}, nodes: {count: 4}, podStartup: 5s}
  - {name: member2, region: east, labels: {tier: gold}, nodes: {count: 4}, podStartup: 5s, syncMode: Pull}
  - {name: member3, region: west, labels: {tier: gold}, nodes: {count: 2}, podStartup: 5s}
kinds:
  - {apiVersion: example.com/v1, kind: Widget, replicas: spec.size, podTemplate: spec.template, like: Deployment}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets, singular: widget}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - {apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: widget}, spec: {target: {apiVersion: example.com/v1, kind: Widget}, customizations: {replicaResource: {luaScript: "local kube = require(\"kube\")\nfunction GetReplicas(widget)\n  return widget.spec.size, kube.accuratePodRequirements(widget.spec.template)\nend\n"}, replicaRevision: {luaScript: "function ReviseReplica(widget, share)\n  widget.spec.size = share\n  return widget\nend\n"}, healthInterpretation: {luaScript: "function InterpretHealth(widget)\n  local status = widget.status or {}\n  return status.observedGeneration == widget.metadata.generation and status.availableReplicas == widget.spec.size\nend\n"}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant}, spec: {replicas: 6, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee, labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}, spec: {replicas: 6, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: StatefulSet, name: dog}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: dog}, spec: {replicas: 6, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, serviceName: dog, podManagementPolicy: OrderedReady}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: eel}], placement: {clusterAffinity: {clusterNames: [member1, member2, member3]}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: eel}, spec: {size: 1, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: fox}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: fox, labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}, spec: {replicas: 6, selector: {matchLabels: {app: fox}}, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}, propagateDeps: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 6, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}, minReadySeconds: 8}}
timeline:
  - {at: 24s, editInMember: {cluster: member1, object: StatefulSet/dog, merge: {spec: {replicas: 1}}}}
  - {at: 27s, editInMember: {cluster: member2, object: Deployment/bee, merge: {spec: {replicas: 1}}}}
  - {at: 36s, scale: {workload: Widget/eel, replicas: 0}}
  - {at: 45s, nodes: {cluster: member3, count: 1}}
  - {at: 57s, scale: {workload: Widget/eel, replicas: 2}}
  - {at: 63s, deleteInMember: {cluster: member1, object: Deployment/gnu}}
  - {at: 69s, createInMember: {cluster: member2, manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 1, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}}}]}}
  - {at: 72s, editInMember: {cluster: member3, object: Deployment/fox, merge: {spec: {replicas: 8}}}}
  - {at: 75s, scale: {workload: StatefulSet/dog, replicas: 9}}
  - {at: 78s, scale: {workload: Deployment/bee, replicas: 9}}
  - {at: 81s, patch: {object: PropagationPolicy/ant, merge: {spec: {suspension: {dispatching: true}}}}}
  - {at: 93s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}}}]}
  - {at: 99s, patch: {object: PropagationPolicy/cat, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 102s, editInMember: {cluster: member2, object: Deployment/ant, merge: {spec: {replicas: 1}}}}
  - {at: 105s, scale: {workload: Deployment/gnu, replicas: 9}}
  - {at: 108s, scale: {workload: Deployment/fox, replicas: 9}}
  - {at: 117s, deleteInMember: {cluster: member3, object: Deployment/fox}}
  - {at: 123s, patch: {object: PropagationPolicy/ant, merge: {spec: {suspension: null}}}}
  - {at: 126s, deleteInMember: {cluster: member2, object: Deployment/bee}}
