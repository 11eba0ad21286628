# One or more objects of each built-in kind, spelt in ways that the server changes.
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {}, creationTimestamp: null}, spec: {}, status: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain}
spec:
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: zeros, annotations: {}, labels: null}
spec:
  replicas: 3
  paused: false
  minReadySeconds: 0
  strategy: {type: "", rollingUpdate: {maxSurge: 1}}
  selector: {matchLabels: {app: zeros}, matchExpressions: []}
  template:
    metadata: {creationTimestamp: null, labels: {app: zeros, blank: ""}, annotations: {}}
    spec:
      hostNetwork: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 0
      priorityClassName: ""
      dnsPolicy: ""
      nodeSelector: {}
      affinity: {nodeAffinity: {}}
      securityContext: null
      imagePullSecrets: []
      serviceAccount: robot
      tolerations: [{key: spot, operator: Exists, value: "", effect: ""}]
      containers:
        - name: app
          image: registry.example.com:5000/app
          args: []
          tty: false
          workingDir: ""
          securityContext: {privileged: false, capabilities: {add: []}}
          env: [{name: BLANK, value: ""}, {name: NONE, value: null}]
          resources: {limits: {}, requests: null}
          ports: [{containerPort: 80, hostPort: 0, name: ""}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rich, labels: {team: shop}}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector: {matchLabels: {app: rich}}
  template:
    metadata: {labels: {app: rich}}
    spec:
      serviceAccountName: robot
      hostNetwork: true
      initContainers:
        - {name: setup, image: "setup:latest"}
        - {name: proxy, image: "proxy@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", restartPolicy: Always}
        - {name: pinned, image: "app:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
        - {name: shouted, image: SHOP/APP}
      containers:
        - name: app
          image: app:1
          ports: [{containerPort: 53, name: dns-tcp}, {containerPort: 8080}]
          resources:
            requests: {cpu: 0.5, memory: 1024Mi, ephemeral-storage: 1e9}
            limits: {cpu: 2000m, memory: 1.5Gi, example.com/card: 1}
          env:
            - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: BYTES, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}
            - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode, optional: false}}}
          envFrom: [{prefix: "", secretRef: {name: password}}]
          readinessProbe: {httpGet: {port: 8080}, initialDelaySeconds: 0, periodSeconds: 0}
          livenessProbe: {grpc: {port: 9090}}
          startupProbe: {tcpSocket: {port: dns-tcp}, failureThreshold: 30}
          lifecycle: {preStop: {httpGet: {port: 8080}}, postStart: {sleep: {seconds: 0}}}
          resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
          volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: false, subPath: ""}]
        - {name: tiny, image: "tiny:1", resources: {requests: {cpu: 0.0001, memory: "1000000"}}}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}]
      volumes:
        - {name: bare}
        - {name: scratch, emptyDir: {medium: "", sizeLimit: 2048Mi}}
        - {name: settings, configMap: {name: settings, items: []}}
        - {name: password, secret: {secretName: password, defaultMode: 0400}}
        - {name: host, hostPath: {path: /var/log}}
        - {name: claim, persistentVolumeClaim: {claimName: data, readOnly: false}}
        - {name: labels, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
        - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}, {configMap: {name: settings}}]}}
        - {name: nothing, projected: {}}
        - {name: own, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}}
        - {name: iscsi, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2026-01.com.example:disk"}}
        - {name: rbd, rbd: {monitors: ["10.0.0.1:6789"], image: disk}}
        - {name: azure, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd"}}
        - {name: scaleio, scaleIO: {gateway: "https://example.com", system: s, volumeName: v, secretRef: {name: password}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: db, image: "db:1"}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10240Mi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  replicas: 0
  updateStrategy: {type: RollingUpdate}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  ordinals: {start: 0}
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec: {containers: [{name: queue, image: "queue:1"}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: agent}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: driver}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: driver}}
  template:
    metadata: {labels: {app: driver}}
    spec: {containers: [{name: driver, image: "driver:1"}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: set}
spec:
  selector: {matchLabels: {app: set}}
  template:
    metadata: {labels: {app: set}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  template:
    metadata: {labels: {app: old}}
    spec: {containers: [{name: app, image: "app:1"}]}
---
{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: first}, data: {any: {thing: []}}}
---
{apiVersion: v1, kind: PodTemplate, metadata: {name: mould}, template: {spec: {containers: [{name: app, image: "app:1"}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: workers}
spec:
  parallelism: 3
  template:
    metadata: {labels: {app: workers}}
    spec: {restartPolicy: OnFailure, containers: [{name: app, image: "app:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed, labels: {team: shop}}
spec:
  completions: 4
  completionMode: Indexed
  backoffLimitPerIndex: 1
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  selector: {matchLabels: {job-name: manual}}
  template:
    metadata: {labels: {job-name: manual}}
    spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}
---
apiVersion: v1
kind: Pod
metadata: {name: single}
spec:
  hostNetwork: true
  initContainers: [{name: setup, image: "setup:1", resources: {limits: {cpu: 1}}}]
  containers:
    - {name: app, image: "app:1", ports: [{containerPort: 80}], resources: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 100m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: tolerant}
spec:
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]
  containers: [{name: app, image: "app:1"}]
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: "", selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None, selector: {app: db}, publishNotReadyAddresses: false}}
---
{apiVersion: v1, kind: Service, metadata: {name: outside}, spec: {type: ExternalName, externalName: example.com}}
---
apiVersion: v1
kind: Service
metadata: {name: node}
spec: {type: NodePort, sessionAffinity: ClientIP, selector: {app: web}, ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 81, targetPort: 0, nodePort: null}]}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {app: web}, ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: outside}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: outside}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast, blank: ""}, binaryData: {}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: empty}, data: {}}
---
{apiVersion: v1, kind: Secret, metadata: {name: password}, data: {user: c2hvcA==, word: b2xk}, stringData: {word: not-a-real-one}}
---
{apiVersion: v1, kind: Secret, metadata: {name: empty}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, secrets: [], imagePullSecrets: [{name: password}]}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 0.5Gi}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: clone}
spec: {accessModes: [ReadWriteOnce], dataSource: {kind: PersistentVolumeClaim, name: data}, resources: {requests: {storage: 1Gi}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1024Gi}, hostPath: {path: /disk}}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota, namespace: shop}, spec: {hard: {pods: 10, requests.cpu: 4000m}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: shop}
spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 64Mi}}, {type: Pod, max: {cpu: 4}}]}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: plain}, maxReplicas: 5, targetCPUUtilizationPercentage: 60}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: bare}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: zeros}, maxReplicas: 5}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: tuned}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: rich}
  maxReplicas: 5
  metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}}]
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 0, selector: {}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  tls: [{hosts: [example.com], secretName: ""}]
  rules: [{host: "", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: proxy}, spec: {controller: example.com/proxy, parameters: {kind: Settings, name: proxy}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}, ingress: []}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: open}, spec: {ingress: [{}], egress: [{ports: [{port: 53}]}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "shop:nothing"}, rules: []}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: robot, apiGroup: ""}, {kind: User, name: ada}, {kind: Group, name: shop}]
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: "shop:nothing"}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "shop:nothing"}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, globalDefault: false, description: ""}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: example.com/disk, parameters: {}}
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox, overhead: {podFixed: {cpu: 0.25}}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lock}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: default, name: web}}
    rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: default, name: web}}
    rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: widgets}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
  validations: [{expression: "true"}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: widgets}, spec: {policyName: widgets, validationActions: [Warn], matchResources: {}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: shop}, spec: {priorityLevelConfiguration: {name: shop}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: card}
spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: card}}, {name: any, firstAvailable: [{name: first, deviceClassName: card}]}]}}}
