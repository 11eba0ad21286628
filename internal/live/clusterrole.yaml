# All that `sim snapshot` and `sim record` ask for.
# On the Karmada control plane. Add the other kinds that your policies select.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karmasim-control-plane
rules:
  - apiGroups:
      - apps.karmada.io
      - autoscaling.karmada.io
      - config.karmada.io
      - networking.karmada.io
      - policy.karmada.io
      - remedy.karmada.io
    resources: ["*"]
    verbs: [list, watch]
  - {apiGroups: [cluster.karmada.io], resources: [clusters], verbs: [list, watch]}
  - {apiGroups: [cluster.karmada.io], resources: [clusters/proxy], verbs: [get]}
  - {apiGroups: [search.karmada.io], resources: [resourceregistries], verbs: [list, watch]}
  # No Works: they hold the data of Secrets.
  - {apiGroups: [work.karmada.io], resources: [resourcebindings, clusterresourcebindings], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets, replicasets], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list, watch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}
  - apiGroups: [""]
    resources: [configmaps, limitranges, namespaces, persistentvolumeclaims, pods, resourcequotas, serviceaccounts, services]
    verbs: [list, watch]
  # Only their metadata is asked for, but RBAC cannot say so. Without this rule, Secrets are known by their bindings alone.
  - {apiGroups: [""], resources: [secrets], verbs: [list, watch]}
---
# In each member, for the same user, whom the cluster proxy impersonates. It serves for the host cluster too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karmasim-member
rules:
  - {apiGroups: [""], resources: [nodes, pods, limitranges, resourcequotas], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets, replicasets], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch]}
