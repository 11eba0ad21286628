name: export-unfinished
description: >-
  Paused, finished and half-done work is at time zero as the export shows it, and an apply of its manifests leaves it so.
  From 60 s on, what was held is let go.
duration: 3m
workloads: [{workload: begun, runTime: 30s}]
manifests: [../../export-unfinished/export.yaml]
timeline:
  - {at: 10s, apply: [../../export-unfinished/manifests.yaml]}
  - {at: 60s, patch: {object: Deployment/paused, merge: {spec: {paused: false}}}}
  - {at: 60s, patch: {object: Deployment/halfway, merge: {spec: {paused: false}}}}
  - {at: 60s, patch: {object: StatefulSet/canary, merge: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}}}
  - {at: 60s, patch: {object: PropagationPolicy/held, merge: {spec: {suspension: null}}}}
  - {at: 60s, scale: {workload: lazy, replicas: 3}}
expect:
  - {workload: paused, minServing: 4}
  - {workload: waiting, minServing: 4}
  - {workload: restarted, minServing: 3}
  - {workload: retained, minServing: 5}
  - {workload: driver, minServing: 1}
  - {workload: halfway, at: 50s, serving: {member1: 5}}
  - {workload: halfway, at: end, serving: {member1: 4}}
  - {workload: canary, at: 50s, serving: {member1: 3}}
  # Its two old pods are replaced, one at a time.
  - {workload: canary, at: 62s, serving: {member1: 2}}
  - {workload: canary, at: 67s, serving: {member1: 2}}
  - {workload: canary, at: 72s, serving: {member1: 3}}
  - {workload: held, at: 50s, serving: {member1: 2}}
  - {workload: held, at: end, serving: {member1: 5}}
  - {workload: lazy, at: 50s, serving: {member1: 2}}
  - {workload: lazy, at: end, serving: {member2: 3}}
  - {workload: done, at: 0s, serving: {}, finished: {member1: 1}}
  - {workload: failed, at: 0s, serving: {}, finished: {member1: 1}}
  - {workload: ended, at: 0s, serving: {}, finished: {member1: 1}}
  - {workload: suspended, at: 0s, serving: {}}
  - {workload: begun, at: 0s, serving: {member1: 1}}
  - {workload: begun, at: 35s, serving: {}}
