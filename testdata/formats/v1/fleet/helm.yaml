formatVersion: 1
clusters: [{name: east}]
manifests:
  - {helm: chart, values: chart/prod.yaml, set: {second: day}, release: motd, namespace: shop, kubeVersion: 1.34.0, apiVersions: example.com/v1, root: .}
