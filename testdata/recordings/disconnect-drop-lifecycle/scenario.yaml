name: disconnect-drop-lifecycle
description: While a link loses packets, objects are created, deleted and edited in the member. One is the first of its kind there.
duration: 170s
karmada: {flags: {cluster-failure-threshold: 10m, concurrent-work-syncs: 30}}
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: both}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: created}, {apiVersion: apps/v1, kind: Deployment, name: deleted}, {apiVersion: apps/v1, kind: Deployment, name: edited}, {apiVersion: apps/v1, kind: Deployment, name: removed}, {apiVersion: apps/v1, kind: StatefulSet, name: db}, {apiVersion: apps/v1, kind: Deployment, name: again}], placement: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: deleted}, spec: {replicas: 1, selector: {matchLabels: {app: deleted}}, template: {metadata: {labels: {app: deleted}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: edited}, spec: {replicas: 1, selector: {matchLabels: {app: edited}}, template: {metadata: {labels: {app: edited}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: removed}, spec: {replicas: 1, selector: {matchLabels: {app: removed}}, template: {metadata: {labels: {app: removed}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: again}, spec: {replicas: 1, selector: {matchLabels: {app: again}}, template: {metadata: {labels: {app: again}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
timeline:
  - {at: 5s, disconnect: {cluster: member1, mode: drop}}
  - {at: 7s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: created}, spec: {replicas: 2, selector: {matchLabels: {app: created}}, template: {metadata: {labels: {app: created}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 8s, delete: Deployment/deleted}
  - {at: 9s, apply: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 1, serviceName: x, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 10s, editInMember: {cluster: member1, object: Deployment/edited, merge: {spec: {replicas: 3}}}}
  - {at: 11s, deleteInMember: {cluster: member1, object: Deployment/removed}}
  - {at: 12s, delete: Deployment/again}
  - {at: 20s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: again}, spec: {replicas: 2, selector: {matchLabels: {app: again}}, template: {metadata: {labels: {app: again}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 65s, reconnect: member1}
  - {at: 140s, scale: {workload: Deployment/created, replicas: 3}}
