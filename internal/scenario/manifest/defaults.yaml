# What Kubernetes' API server fills into the kinds that it knows.
#
# A list holds the defaults of each of its items. A key that ends in ? has defaults only where it is given.
# <generated> is a value that the server makes up, <quantities> a mapping of quantities that it respells,
# and <by image> and <by account> follow from a neighbouring field.

probe: &probe
  timeoutSeconds: 1
  periodSeconds: 10
  successThreshold: 1
  failureThreshold: 3
  "httpGet?": {scheme: HTTP, path: /}

containers: &containers
  - terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    imagePullPolicy: <by image>
    resources: {requests: <quantities>, limits: <quantities>}
    ports: [{protocol: TCP}]
    env: [{"valueFrom?": {"fieldRef?": {apiVersion: v1}}}]
    "readinessProbe?": *probe
    "livenessProbe?": *probe
    "startupProbe?": *probe

podSpec: &podSpec
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: <by account>
  terminationGracePeriodSeconds: 30
  containers: *containers
  initContainers: *containers
  volumes:
    - "configMap?": &files {defaultMode: 420}
      "secret?": *files
      "projected?": *files
      "downwardAPI?": *files
      "hostPath?": {type: ""}

template: &template
  metadata: {}
  spec: *podSpec

Deployment:
  progressDeadlineSeconds: 600
  revisionHistoryLimit: 10
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
  template: *template

ReplicaSet:
  template: *template

StatefulSet:
  podManagementPolicy: OrderedReady
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {}
      spec: {volumeMode: Filesystem}
      status: <generated>
  template: *template

DaemonSet:
  revisionHistoryLimit: 10
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  template: *template

Job:
  backoffLimit: 6
  completionMode: NonIndexed
  manualSelector: false
  suspend: false
  podReplacementPolicy: TerminatingOrFailed
  selector: <generated>
  template:
    spec: *podSpec
    metadata:
      labels:
        controller-uid: <generated>
        job-name: <generated>
        batch.kubernetes.io/controller-uid: <generated>
        batch.kubernetes.io/job-name: <generated>

Pod: *podSpec

Service:
  type: ClusterIP
  sessionAffinity: None
  ports: [{protocol: TCP}]
