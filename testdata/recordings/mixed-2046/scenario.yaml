name: mixed-2046
description: 'Drawn at random, with edits in members and a custom kind.'
duration: 180s
karmada: {version: v1.18, featureGates: {Failover: true}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, graceful-eviction-timeout: 60s, cluster-failure-threshold: 15s, cluster-success-threshold: 10s}}
clusters:
  - {name: member1, region: west, labels: {tier: gold}, nodes: {count: 3}, podStartup: 12s}
  - {name: member2, region: west, labels: {tier: plain}, nodes: {count: 3}, podStartup: 5s}
  - {name: member3, region: west, labels: {tier: plain}, nodes: {count: 5}, podStartup: 5s}
kinds:
  - {apiVersion: example.com/v1, kind: Widget, replicas: spec.size, podTemplate: spec.template, like: Deployment}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}], removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}], taints: [{key: example.com/down, effect: NoExecute}]}}
  - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets, singular: widget}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - {apiVersion: config.karmada.io/v1alpha1, kind: ResourceInterpreterCustomization, metadata: {name: widget}, spec: {target: {apiVersion: example.com/v1, kind: Widget}, customizations: {replicaResource: {luaScript: "local kube = require(\"kube\")\nfunction GetReplicas(widget)\n  return widget.spec.size, kube.accuratePodRequirements(widget.spec.template)\nend\n"}, replicaRevision: {luaScript: "function ReviseReplica(widget, share)\n  widget.spec.size = share\n  return widget\nend\n"}, healthInterpretation: {luaScript: "function InterpretHealth(widget)\n  local status = widget.status or {}\n  return status.observedGeneration == widget.metadata.generation and status.availableReplicas == widget.spec.size\nend\n"}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: ant}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: ant}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ant, labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}}, spec: {replicas: 6, selector: {matchLabels: {app: ant}}, template: {metadata: {labels: {app: ant}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: bee}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: bee}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: bee}, spec: {replicas: 6, selector: {matchLabels: {app: bee}}, template: {metadata: {labels: {app: bee}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: cat}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: cat}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: cat}, spec: {replicas: 6, selector: {matchLabels: {app: cat}}, template: {metadata: {labels: {app: cat}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: dog}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: dog}], placement: {clusterTolerations: [{operator: Exists}], replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: dog}, spec: {replicas: 6, selector: {matchLabels: {app: dog}}, template: {metadata: {labels: {app: dog}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 250m}}}]}}, minReadySeconds: 8}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: eel}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: eel}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 6, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: fox}, spec: {resourceSelectors: [{apiVersion: example.com/v1, kind: Widget, name: fox}], placement: {clusterAffinity: {labelSelector: {matchLabels: {tier: gold}}}, replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}, clusterTolerations: [{key: example.com/drain, operator: Exists, effect: NoExecute, tolerationSeconds: 40}]}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: fox}, spec: {size: 2, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: gnu}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: gnu}], placement: {replicaScheduling: {replicaSchedulingType: Duplicated}, clusterTolerations: [{operator: Exists}]}, propagateDeps: true, preserveResourcesOnDeletion: true}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 6, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, minReadySeconds: 8}}
timeline:
  - {at: 9s, editInMember: {cluster: member3, object: Deployment/dog, merge: {spec: {replicas: 1}}}}
  - {at: 12s, nodes: {cluster: member1, count: 1}}
  - {at: 18s, editInMember: {cluster: member3, object: Deployment/ant, merge: {spec: {replicas: 1}}}}
  - {at: 24s, scale: {workload: Deployment/ant, replicas: 9}}
  - {at: 30s, scale: {workload: Deployment/dog, replicas: 9}}
  - {at: 33s, editInMember: {cluster: member1, object: Deployment/bee, merge: {spec: {replicas: 8}}}}
  - {at: 36s, nodes: {cluster: member1, count: 4}}
  - {at: 39s, delete: Deployment/gnu}
  - {at: 51s, delete: Widget/fox}
  - {at: 54s, delete: Deployment/eel}
  - {at: 57s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: gnu}, spec: {replicas: 3, selector: {matchLabels: {app: gnu}}, template: {metadata: {labels: {app: gnu}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}, minReadySeconds: 8}}]}
  - {at: 69s, deleteInMember: {cluster: member3, object: Deployment/cat}}
  - {at: 72s, apply: [{apiVersion: example.com/v1, kind: Widget, metadata: {name: fox}, spec: {size: 2, template: {metadata: {labels: {app: fox}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 500m}}}]}}}}]}
  - {at: 78s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: eel}, spec: {replicas: 3, selector: {matchLabels: {app: eel}}, template: {metadata: {labels: {app: eel}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 84s, scale: {workload: Deployment/bee, replicas: 9}}
  - {at: 93s, deleteInMember: {cluster: member3, object: Deployment/ant}}
  - {at: 96s, patch: {object: PropagationPolicy/eel, merge: {spec: {conflictResolution: Overwrite}}}}
  - {at: 105s, scale: {workload: Deployment/cat, replicas: 9}}
  - {at: 129s, patch: {object: PropagationPolicy/gnu, merge: {spec: {conflictResolution: Overwrite}}}}
