# A running Karmada, as sim read it. Try `sim run` and `sim drill` on this file.
#
# These are guesses. Check them before you trust an answer:
#   - Karmada is v1.18; read it with --host-context, or --set karmada.version
#   - the gate Failover is on, as ClusterTaintPolicy/down needs it
#   - the flag enable-no-execute-taint-eviction is on, as ClusterTaintPolicy/down needs it
#   - the flag allow-no-execute-taint-policy is on, as ClusterTaintPolicy/down needs it
#   - gates and flags are otherwise the defaults; read them with --host-context, or state them with --set

formatVersion: 1
start: 2026-12-29T20:40:40.04Z

karmada:
  featureGates: {Failover: true}
  flags: {controller-manager: {enable-no-execute-taint-eviction: true}, webhook: {allow-no-execute-taint-policy: true}}
  version: v1.18

manifests: [manifests/]

# The clusters are the Cluster objects among the manifests. `used` is what the pods of others take on each node.
clusters:
  - name: member1
    pools:
      - {name: pool-1, count: 3, cpu: "8", memory: 32Gi, pods: 110}
  - name: member2
    pools:
      - {name: pool-1, count: 2, cpu: "16", memory: 32Gi, pods: 110}
  - name: member3
    pools:
      - {name: pool-1, count: 3, cpu: "8", memory: 32Gi, pods: 110}

# Measured on the members' pods, from their start on a node to Ready.
timing: {podStartup: 8s}
