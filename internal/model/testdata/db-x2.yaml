apiVersion: apps/v1
kind: Deployment
metadata: {name: db, labels: {group: shop}}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}
