apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: size}
spec:
  target: {apiVersion: example.com/v1, kind: Widget}
  customizations:
    replicaResource:
      luaScript: |
        local kube = require("kube")
        function GetReplicas(widget)
          return widget.spec.size, kube.accuratePodRequirements(widget.spec.pod)
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(widget, share)
          widget.spec.size = share
          return widget
        end
