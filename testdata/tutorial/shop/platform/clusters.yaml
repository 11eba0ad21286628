apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east-1}
spec: {syncMode: Push, region: us-east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east-2}
spec: {syncMode: Push, region: us-east}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west-1}
spec: {syncMode: Push, region: us-west}
