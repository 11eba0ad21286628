# The constant defaults of Kubernetes' API server, by the names in types.txt. defaults.go has those that depend on other fields.

core.PodSpec:
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
core.Container: &container {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
core.EphemeralContainer: *container
core.ContainerPort: &port {protocol: TCP}
core.Probe: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
core.HTTPGetAction: {path: /, scheme: HTTP}
core.GRPCAction: {service: ""}
core.ObjectFieldSelector: {apiVersion: v1}
core.FileKeySelector: {optional: false}

core.ConfigMapVolumeSource: &files {defaultMode: 420}
core.SecretVolumeSource: *files
core.DownwardAPIVolumeSource: *files
core.ProjectedVolumeSource: *files
core.ServiceAccountTokenProjection: {expirationSeconds: 3600}
core.PodCertificateProjection: {maxExpirationSeconds: 86400}
core.HostPathVolumeSource: {type: ""}
core.AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}
core.ISCSIVolumeSource: &iscsi {iscsiInterface: default}
core.ISCSIPersistentVolumeSource: *iscsi
core.RBDVolumeSource: &rbd {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
core.RBDPersistentVolumeSource: *rbd
core.ScaleIOVolumeSource: &scaleIO {storageMode: ThinProvisioned, fsType: xfs}
core.ScaleIOPersistentVolumeSource: *scaleIO
core.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
core.PersistentVolumeSpec: {volumeMode: Filesystem, persistentVolumeReclaimPolicy: Retain}

core.ServiceSpec: {type: ClusterIP, sessionAffinity: None}
core.ServicePort: *port
core.EndpointPort: *port
core.Secret: {type: Opaque}
core.NamespaceSpec: {finalizers: [kubernetes]}
core.ReplicationControllerSpec: {replicas: 1}

apps.DeploymentSpec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600}
apps.DeploymentStrategy: {type: RollingUpdate}
apps.ReplicaSetSpec: {replicas: 1}
apps.StatefulSetSpec: {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady, persistentVolumeClaimRetentionPolicy: {}}
apps.StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
apps.RollingUpdateStatefulSetStrategy: {partition: 0}
apps.DaemonSetSpec: {revisionHistoryLimit: 10}
apps.DaemonSetUpdateStrategy: {type: RollingUpdate}

batch.CronJobSpec: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}
batch.PodFailurePolicyOnPodConditionsPattern: {status: "True"}

autoscaling.HorizontalPodAutoscalerSpec:
  minReplicas: 1
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
autoscaling.HorizontalPodAutoscalerBehavior: {scaleUp: {}, scaleDown: {}}
autoscaling.HPAScalingRules: {selectPolicy: Max}

discovery.EndpointPort: {name: "", protocol: TCP}
networking.NetworkPolicyPort: *port
networking.IngressClassParametersReference: {scope: Cluster}
rbac.RoleRef: {apiGroup: rbac.authorization.k8s.io}
scheduling.PriorityClass: {preemptionPolicy: PreemptLowerPriority}
storage.StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
storage.CSIDriverSpec:
  attachRequired: true
  podInfoOnMount: false
  storageCapacity: false
  requiresRepublish: false
  seLinuxMount: false
  fsGroupPolicy: ReadWriteOnceWithFSType
  volumeLifecycleModes: [Persistent]

admissionregistration.ValidatingWebhook: &webhook {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}
admissionregistration.MutatingWebhook: {<<: *webhook, reinvocationPolicy: Never}
admissionregistration.ServiceReference: {port: 443}
admissionregistration.RuleWithOperations: &rule {scope: "*"}
admissionregistration.NamedRuleWithOperations: *rule
admissionregistration.MatchResources: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}
admissionregistration.ValidatingAdmissionPolicySpec: &policy {failurePolicy: Fail}
admissionregistration.MutatingAdmissionPolicySpec: *policy

flowcontrol.FlowSchemaSpec: {matchingPrecedence: 1000}
flowcontrol.LimitedPriorityLevelConfiguration: {nominalConcurrencyShares: 30, lendablePercent: 0}
flowcontrol.ExemptPriorityLevelConfiguration: {nominalConcurrencyShares: 0, lendablePercent: 0}
flowcontrol.QueuingConfiguration: {queues: 64, handSize: 8, queueLengthLimit: 50}

resource.ExactDeviceRequest: &devices {allocationMode: ExactCount}
resource.DeviceSubRequest: *devices
resource.DeviceToleration: {operator: Equal}
