apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 4
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: app, image: app, envFrom: [{configMapRef: {name: settings}}], resources: {requests: {cpu: 1}}}]
