apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {group: shop}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}
