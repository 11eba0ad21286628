apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: held}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: held}]
  placement: {clusterAffinity: {clusterNames: [member1]}}
  suspension: {dispatching: true}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: lazy}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: lazy}]
  placement: {clusterAffinity: {clusterNames: [member2]}}
  activationPreference: Lazy
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata: {name: rest}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, namespace: default}
    - {apiVersion: apps/v1, kind: StatefulSet, namespace: default}
    - {apiVersion: apps/v1, kind: DaemonSet, namespace: default}
    - {apiVersion: batch/v1, kind: Job, namespace: default}
    - {apiVersion: v1, kind: Pod, namespace: default}
  placement: {clusterAffinity: {clusterNames: [member1]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: paused}
spec:
  replicas: 4
  selector: {matchLabels: {app: paused}}
  template: {metadata: {labels: {app: paused}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: waiting}
spec:
  replicas: 4
  selector: {matchLabels: {app: waiting}}
  template: {metadata: {labels: {app: waiting}}, spec: {containers: [{name: app, image: "app:2", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: halfway}
spec:
  replicas: 4
  selector: {matchLabels: {app: halfway}}
  template: {metadata: {labels: {app: halfway}}, spec: {containers: [{name: app, image: "app:2", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: held}
spec:
  replicas: 5
  selector: {matchLabels: {app: held}}
  template: {metadata: {labels: {app: held}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: lazy}
spec:
  replicas: 2
  selector: {matchLabels: {app: lazy}}
  template: {metadata: {labels: {app: lazy}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: retained, labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}
spec:
  replicas: 2
  selector: {matchLabels: {app: retained}}
  template: {metadata: {labels: {app: retained}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: restarted}
spec:
  selector: {matchLabels: {app: restarted}}
  template: {metadata: {labels: {app: restarted}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: canary}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: {rollingUpdate: {partition: 2}}
  selector: {matchLabels: {app: canary}}
  template: {metadata: {labels: {app: canary}}, spec: {containers: [{name: app, image: "app:2", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: driver}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: driver}}
  template: {metadata: {labels: {app: driver}}, spec: {containers: [{name: app, image: "app:2", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done}
spec:
  template: {metadata: {labels: {app: done}}, spec: {restartPolicy: Never, containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failed}
spec:
  backoffLimit: 0
  template: {metadata: {labels: {app: failed}}, spec: {restartPolicy: Never, containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: begun}
spec:
  completions: 3
  parallelism: 2
  template: {metadata: {labels: {app: begun}}, spec: {restartPolicy: Never, containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  suspend: true
  template: {metadata: {labels: {app: suspended}}, spec: {restartPolicy: Never, containers: [{name: app, image: "app:1", resources: {requests: {cpu: 100m}}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: ended, labels: {app: ended}}
spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps.karmada.io/v1alpha1
kind: WorkloadRebalancer
metadata: {name: once}
spec: {workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: default, name: restarted}]}
