apiVersion: batch/v1
kind: Job
metadata: {name: sim-merge}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, fsGroup: 65532}
      containers:
        - name: sim
          image: registry.example.com/sim:1
          command: [sh, -c, exec sim merge /shards/shard-*.json]
          volumeMounts:
            - {name: shards, mountPath: /shards, readOnly: true}
      volumes:
        - {name: shards, persistentVolumeClaim: {claimName: sim-shards}}
