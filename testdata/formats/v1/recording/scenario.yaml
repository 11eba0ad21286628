# A running Karmada, as sim read it. Try `sim run` and `sim drill` on this file.
#
# These are guesses. Check them before you trust an answer:
#   - Karmada is v1.18; read it with --host-context, or --set karmada.version
#   - the gate Failover is on, as ClusterTaintPolicy/down needs it
#   - the flag enable-no-execute-taint-eviction is on, as ClusterTaintPolicy/down needs it
#   - the flag allow-no-execute-taint-policy is on, as ClusterTaintPolicy/down needs it
#   - gates and flags are otherwise the defaults; read them with --host-context, or state them with --set
#
# These were warned of:
#   - the cluster member1 is out of reach from 9.045s on, as Internal Server Error

formatVersion: 1
start: 2026-12-29T20:40:40.708Z
duration: 2m10s

karmada:
  featureGates: {Failover: true}
  flags: {controller-manager: {enable-no-execute-taint-eviction: true}, webhook: {allow-no-execute-taint-policy: true}}
  version: v1.18

manifests: [manifests/]

# The clusters are the Cluster objects among the manifests. `used` is what the pods of others take on each node.
clusters:
  - name: member1
    pools:
      - {name: pool-1, count: 3, cpu: "8", memory: 32Gi, pods: 110}
  - name: member2
    pools:
      - {name: pool-1, count: 2, cpu: "16", memory: 32Gi, pods: 110}
  - name: member3
    pools:
      - {name: pool-1, count: 3, cpu: "8", memory: 32Gi, pods: 110}

# Measured on the members' pods, from their start on a node to Ready.
timing: {podStartup: 8s}

timeline:
  # inferred: it stopped answering through the cluster proxy, and none of its pods stayed Ready meanwhile
  - {at: 9.045s, fail: member1}
  - {at: 14.674s, scale: {workload: Deployment/default/search, replicas: 5}}
  - {at: 19.671s, apply: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: new, namespace: default, uid: "6be88d22-a031-4243-a9c4-a35f3f730ff6"}, spec: {progressDeadlineSeconds: 600, replicas: 2, revisionHistoryLimit: 10, selector: {matchLabels: {app: new}}, strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}, type: RollingUpdate}, template: {metadata: {labels: {app: new}}, spec: {containers: [{image: "app:1", imagePullPolicy: IfNotPresent, name: app, resources: {requests: {cpu: 100m}}, terminationMessagePath: "/dev/termination-log", terminationMessagePolicy: File}], dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}}}}]}
  - {at: 19.677s, apply: [{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: new, namespace: default, uid: f3affeb7-cb98-4ab9-b440-31b6bedef46a}, spec: {conflictResolution: Abort, placement: {clusterAffinities: [{affinityName: member3, clusterNames: [member3]}], replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided, weightPreference: {dynamicWeight: AvailableReplicas}}}, preemption: Never, priority: 0, resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: new, namespace: default}], schedulerName: default-scheduler}}]}
  # inferred: all its pods there stopped being Ready
  - {at: 31.809s, crash: {workload: Deployment/default/search, cluster: member3}}
  # inferred: a pod was Ready again at 47.703s, which takes 8s
  - {at: 39.703s, heal: {workload: Deployment/default/search, cluster: member3}}
  - {at: 1m9.678s, taint: {cluster: member2, key: example.com/drain, effect: NoExecute}}
  # inferred: it answered again
  - {at: 1m15.15s, recover: member1}
  - {at: 1m39.683s, nodes: {cluster: member2, pool: pool-1, count: 1}}
  - {at: 1m41.675s, patch: {object: Deployment/default/cart, merge: {spec: {template: {metadata: {annotations: {restarted: now}}}}}}}
  - {at: 2m4.676s, delete: Deployment/default/new}
