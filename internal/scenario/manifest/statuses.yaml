# The status that a copy reports, in the form that `kinds` takes one in.
#
# An entry is for "apiVersion Kind", or for the kinds that are "like" one of Kubernetes'. A key whose value is null is known
# to be absent. `reflects` lists the keys that Karmada keeps, if not all; `generations` says that it adds those of the copy
# and its template. `partial` marks a status that has more in truth, and `born` one that is there before a controller writes it.

apps/v1 Deployment:
  born: true
  generations: true
  reflects: [observedGeneration, replicas, updatedReplicas, readyReplicas, availableReplicas, unavailableReplicas]
  always:
    observedGeneration: $generation?
    replicas: $replicas?
    updatedReplicas: $updated?
    readyReplicas: $ready?
    availableReplicas: $available?
    unavailableReplicas: $unavailable?
  starting:
    conditions:
      - {type: Available, status: $minimumAvailable, reason: $availability}
      - {type: Progressing, status: "True", reason: ReplicaSetUpdated}
  ready:
    conditions:
      - {type: Available, status: "True", reason: MinimumReplicasAvailable}
      - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
apps/v1 ReplicaSet:
  born: true
  generations: true
  reflects: [observedGeneration, replicas, readyReplicas, availableReplicas]
  always:
    observedGeneration: $generation?
    replicas: $replicas
    fullyLabeledReplicas: $replicas?
    readyReplicas: $ready?
    availableReplicas: $available?
apps/v1 StatefulSet:
  born: true
  generations: true
  reflects: [replicas, currentReplicas, updatedReplicas, readyReplicas, availableReplicas]
  always:
    observedGeneration: $generation?
    replicas: $replicas
    currentReplicas: $current?
    updatedReplicas: $updated?
    readyReplicas: $ready?
    availableReplicas: $available
  starting: {currentRevision: $currentRevision, updateRevision: $revision, collisionCount: 0}
  ready: {currentRevision: $revision, updateRevision: $revision, collisionCount: 0}
apps/v1 DaemonSet:
  born: true
  generations: true
  always:
    observedGeneration: $generation?
    desiredNumberScheduled: $desired
    currentNumberScheduled: $replicas
    numberMisscheduled: 0
    updatedNumberScheduled: $updated?
    numberReady: $ready
    numberAvailable: $available?
    numberUnavailable: $unavailable?
batch/v1 Job:
  born: true
  partial: true
  reflects: [active, succeeded, failed, conditions]
  always: &job
    active: $replicas?
    ready: $ready
    failed: null
  finished: &complete {succeeded: $completions, conditions: [{type: Complete, status: "True"}]}
  failed: &failed {failed: 1, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}
v1 Pod:
  born: true
  partial: true
  starting: {phase: Pending, conditions: [{type: Ready, status: "False"}]}
  ready: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  failed: {phase: Running, conditions: [{type: Ready, status: "False"}]}
  finished: {phase: Succeeded, conditions: [{type: Ready, status: "False"}]}
v1 Service: &balanced
  born: true
  always: {loadBalancer: {}}
  ready: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}
networking.k8s.io/v1 Ingress: *balanced
v1 PersistentVolumeClaim:
  born: true
  partial: true
  always: {phase: Pending}
  ready: {phase: Bound}
policy/v1 PodDisruptionBudget:
  born: true
  partial: true
  reflects: [currentHealthy, desiredHealthy, expectedPods, disruptionsAllowed]
  always:
    observedGeneration: $generation?
    currentHealthy: $ready
    desiredHealthy: $desired
    expectedPods: $replicas
    disruptionsAllowed: $available
v1 ConfigMap: {}
v1 Secret: {}
v1 ServiceAccount: {}

like Deployment: &counters
  always:
    observedGeneration: $generation
    replicas: $replicas
    updatedReplicas: $updated
    readyReplicas: $ready
    availableReplicas: $available
like ReplicaSet: *counters
like StatefulSet: *counters
like DaemonSet:
  always:
    observedGeneration: $generation
    desiredNumberScheduled: $desired
    currentNumberScheduled: $replicas
    updatedNumberScheduled: $updated
    numberReady: $ready
    numberAvailable: $available
like Job: {always: *job, finished: *complete, failed: *failed}
like any other:
  partial: true
  always:
    observedGeneration: $generation?

flink.apache.org/v1beta1 FlinkDeployment:
  partial: true
  always: {observedGeneration: $generation, error: null}
  starting: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: DEPLOYING, jobStatus: {state: RECONCILING}}
  ready: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING, jobId: $revision}}
  failed: {lifecycleState: FAILED, jobManagerDeploymentStatus: ERROR, jobStatus: {state: RECONCILING, jobId: $revision}, error: CrashLoopBackOff}
  finished: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: FINISHED, jobId: $revision}}
