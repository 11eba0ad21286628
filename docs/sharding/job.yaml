# Put your registry in this file and in merge.yaml, and see that the claim's storage class allows ReadWriteMany. Then:
#
#   docker build -f docs/sharding/Dockerfile -t registry.example.com/sim:1 . && docker push registry.example.com/sim:1
#   kubectl create configmap sim-scenario --from-file scenarios/examples/race.yaml
#   kubectl apply -f docs/sharding/job.yaml
#   kubectl wait --for condition=complete --timeout 1h job/sim-shards
#   kubectl apply -f docs/sharding/merge.yaml
#   kubectl logs --follow job/sim-merge
#
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sim-shards}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sim-shards}
spec:
  completionMode: Indexed
  # The N of --shard must be the same number.
  completions: 20
  parallelism: 20
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # Bad input does not get better with another try.
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, fsGroup: 65532}
      containers:
        - name: sim
          image: registry.example.com/sim:1
          command: [sh, -c]
          args:
            - >-
              exec sim compare /scenario/race.yaml --vary debounce=0s,50ms,500ms,2s --seeds 250000
              --shard "$JOB_COMPLETION_INDEX/20" --out "/shards/shard-$JOB_COMPLETION_INDEX.json"
          resources:
            requests: {cpu: "2", memory: 256Mi}
            limits: {cpu: "2", memory: 256Mi}
          volumeMounts:
            - {name: scenario, mountPath: /scenario, readOnly: true}
            - {name: shards, mountPath: /shards}
      volumes:
        - {name: scenario, configMap: {name: sim-scenario}}
        - {name: shards, persistentVolumeClaim: {claimName: sim-shards}}
