apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec:
  parallelism: 4
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: app}]}
