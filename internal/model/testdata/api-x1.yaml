apiVersion: apps/v1
kind: Deployment
metadata: {name: api, labels: {group: shop}}
spec:
  replicas: 1
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}]}
