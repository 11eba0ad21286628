name: disconnect-loses-writes
description: Writes time out on a link that loses packets, on the open connection and then in the dial. Which arrive once it is back?
duration: 150s
karmada: {flags: {cluster-failure-threshold: 10m, concurrent-work-syncs: 30}}
clusters:
  - {name: member1}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-1}, spec: {replicas: 1, selector: {matchLabels: {app: early-1}}, template: {metadata: {labels: {app: early-1}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-2}, spec: {replicas: 1, selector: {matchLabels: {app: early-2}}, template: {metadata: {labels: {app: early-2}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-3}, spec: {replicas: 1, selector: {matchLabels: {app: early-3}}, template: {metadata: {labels: {app: early-3}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-4}, spec: {replicas: 1, selector: {matchLabels: {app: early-4}}, template: {metadata: {labels: {app: early-4}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-5}, spec: {replicas: 1, selector: {matchLabels: {app: early-5}}, template: {metadata: {labels: {app: early-5}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: early-6}, spec: {replicas: 1, selector: {matchLabels: {app: early-6}}, template: {metadata: {labels: {app: early-6}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-1}, spec: {replicas: 1, selector: {matchLabels: {app: late-1}}, template: {metadata: {labels: {app: late-1}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-2}, spec: {replicas: 1, selector: {matchLabels: {app: late-2}}, template: {metadata: {labels: {app: late-2}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-3}, spec: {replicas: 1, selector: {matchLabels: {app: late-3}}, template: {metadata: {labels: {app: late-3}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-4}, spec: {replicas: 1, selector: {matchLabels: {app: late-4}}, template: {metadata: {labels: {app: late-4}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-5}, spec: {replicas: 1, selector: {matchLabels: {app: late-5}}, template: {metadata: {labels: {app: late-5}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-6}, spec: {replicas: 1, selector: {matchLabels: {app: late-6}}, template: {metadata: {labels: {app: late-6}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-7}, spec: {replicas: 1, selector: {matchLabels: {app: late-7}}, template: {metadata: {labels: {app: late-7}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-8}, spec: {replicas: 1, selector: {matchLabels: {app: late-8}}, template: {metadata: {labels: {app: late-8}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-9}, spec: {replicas: 1, selector: {matchLabels: {app: late-9}}, template: {metadata: {labels: {app: late-9}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-10}, spec: {replicas: 1, selector: {matchLabels: {app: late-10}}, template: {metadata: {labels: {app: late-10}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-11}, spec: {replicas: 1, selector: {matchLabels: {app: late-11}}, template: {metadata: {labels: {app: late-11}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-12}, spec: {replicas: 1, selector: {matchLabels: {app: late-12}}, template: {metadata: {labels: {app: late-12}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-13}, spec: {replicas: 1, selector: {matchLabels: {app: late-13}}, template: {metadata: {labels: {app: late-13}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-14}, spec: {replicas: 1, selector: {matchLabels: {app: late-14}}, template: {metadata: {labels: {app: late-14}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-15}, spec: {replicas: 1, selector: {matchLabels: {app: late-15}}, template: {metadata: {labels: {app: late-15}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: late-16}, spec: {replicas: 1, selector: {matchLabels: {app: late-16}}, template: {metadata: {labels: {app: late-16}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
timeline:
  - {at: 5s, disconnect: {cluster: member1, mode: drop}}
  - {at: 6000ms, scale: {workload: Deployment/early-1, replicas: 3}}
  - {at: 6500ms, scale: {workload: Deployment/early-2, replicas: 3}}
  - {at: 7000ms, scale: {workload: Deployment/early-3, replicas: 3}}
  - {at: 7500ms, scale: {workload: Deployment/early-4, replicas: 3}}
  - {at: 8000ms, scale: {workload: Deployment/early-5, replicas: 3}}
  - {at: 8500ms, scale: {workload: Deployment/early-6, replicas: 3}}
  - {at: 55000ms, scale: {workload: Deployment/late-1, replicas: 3}}
  - {at: 55500ms, scale: {workload: Deployment/late-2, replicas: 3}}
  - {at: 56000ms, scale: {workload: Deployment/late-3, replicas: 3}}
  - {at: 56500ms, scale: {workload: Deployment/late-4, replicas: 3}}
  - {at: 57000ms, scale: {workload: Deployment/late-5, replicas: 3}}
  - {at: 57500ms, scale: {workload: Deployment/late-6, replicas: 3}}
  - {at: 58000ms, scale: {workload: Deployment/late-7, replicas: 3}}
  - {at: 58500ms, scale: {workload: Deployment/late-8, replicas: 3}}
  - {at: 59000ms, scale: {workload: Deployment/late-9, replicas: 3}}
  - {at: 59500ms, scale: {workload: Deployment/late-10, replicas: 3}}
  - {at: 60000ms, scale: {workload: Deployment/late-11, replicas: 3}}
  - {at: 60500ms, scale: {workload: Deployment/late-12, replicas: 3}}
  - {at: 61000ms, scale: {workload: Deployment/late-13, replicas: 3}}
  - {at: 61500ms, scale: {workload: Deployment/late-14, replicas: 3}}
  - {at: 62000ms, scale: {workload: Deployment/late-15, replicas: 3}}
  - {at: 62500ms, scale: {workload: Deployment/late-16, replicas: 3}}
  - {at: 100s, reconnect: member1}
