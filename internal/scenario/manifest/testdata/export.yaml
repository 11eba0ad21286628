apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  metadata: {name: north, uid: c1, resourceVersion: "7", creationTimestamp: "2026-05-01T10:00:00Z", labels: {env: prod}}
  spec:
    syncMode: Pull
    region: eu
    zone: eu-1
    fieldOfANewerRelease: true
    taints: [{key: drain, effect: NoExecute, timeAdded: "2026-05-02T10:00:00Z"}]
    resourceModels:
    - {grade: 1, ranges: [{name: cpu, min: 1500m, max: "9223372036854775807"}]}
    - {grade: 0, ranges: [{name: cpu, min: "0", max: 1500m}]}
  status:
    apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
    conditions: [{type: Ready, status: "True", reason: ClusterReady, message: fine}]
    nodeSummary: {readyNum: 2, totalNum: 2}
    resourceSummary:
      allocatable: {cpu: "16", memory: 64Gi, pods: "220", nvidia.com/gpu: "2"}
      allocated: {cpu: 1500m, pods: "3"}
      allocatableModelings: [{grade: 0, count: 0}, {grade: 1, count: 2}]
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: default
    uid: d1
    generation: 4
    managedFields: [{manager: kubectl}]
    labels: {clusterpropagationpolicy.karmada.io/permanent-id: p1}
    annotations:
      clusterpropagationpolicy.karmada.io/name: everything
      kubectl.kubernetes.io/last-applied-configuration: "{}"
  spec:
    replicas: 3
    progressDeadlineSeconds: 600
    revisionHistoryLimit: 10
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
    template:
      metadata: {creationTimestamp: null}
      spec:
        containers:
        - name: app
          image: shop/app:1
          imagePullPolicy: IfNotPresent
          ports: [{containerPort: 80, protocol: TCP}]
          readinessProbe: {httpGet: {port: 80, path: /, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
          resources: {requests: {cpu: 500m, memory: 1Gi}}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: robot
        serviceAccountName: robot
        terminationGracePeriodSeconds: 30
  status: {replicas: 3}
- apiVersion: policy.karmada.io/v1alpha1
  kind: ClusterTaintPolicy
  metadata: {name: down, resourceVersion: "9"}
  spec:
    taints: [{key: down, effect: NoExecute}]
- apiVersion: work.karmada.io/v1alpha2
  kind: ResourceBinding
  metadata:
    name: web-deployment
    namespace: default
    uid: b1
    generation: 6
    labels: {clusterpropagationpolicy.karmada.io/permanent-id: p1}
    annotations:
      clusterpropagationpolicy.karmada.io/name: everything
      policy.karmada.io/applied-placement: '{"clusterAffinities":[{"affinityName":"main","clusterNames":["north"]}]}'
  spec:
    resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: web, uid: d1, resourceVersion: "5"}
    replicas: 3
    replicaRequirements: {resourceRequest: {cpu: 500m}, nodeClaim: {nodeSelector: {os: linux}}}
    placement:
      clusterAffinities: [{affinityName: main, clusterNames: [north]}]
    schedulerName: default-scheduler
    clusters: [{name: north, replicas: 3}]
    gracefulEvictionTasks:
    - {fromCluster: south, purgeMode: Graciously, replicas: 3, reason: TaintUntolerated, producer: TaintManager, clustersBeforeFailover: [south]}
  status:
    schedulerObservedGeneration: 6
    schedulerObservingAffinityName: main
    lastScheduledTime: "2026-05-02T10:00:01Z"
    conditions: [{type: Scheduled, status: "True", reason: Success}]
    aggregatedStatus: [{clusterName: north, applied: true, health: Unhealthy, status: {replicas: 3, readyReplicas: 2}}]
