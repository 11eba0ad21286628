name: jobs-time-to-live
description: Jobs with no completions end at once. Their time to live holds on the control plane, and Karmada removes one that is set in a member.
duration: 45s
clusters:
  - {name: member1}
  - {name: member2}
manifests:
  - {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job}], placement: {clusterAffinity: {clusterNames: [member1, member2]}}}}
timeline:
  - {at: 5s, apply: [{apiVersion: batch/v1, kind: Job, metadata: {name: asks}, spec: {completions: 0, parallelism: 2, ttlSecondsAfterFinished: 15, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 5s, apply: [{apiVersion: batch/v1, kind: Job, metadata: {name: kept}, spec: {completions: 0, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 5s, apply: [{apiVersion: batch/v1, kind: Job, metadata: {name: expires}, spec: {completions: 0, parallelism: 2, ttlSecondsAfterFinished: 15, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}}}}]}
  - {at: 5s, apply: [{apiVersion: batch/v1, kind: Job, metadata: {name: wide}, spec: {completions: 2, parallelism: 5, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1', resources: {requests: {cpu: 100m}}}]}}}}]}
  - {at: 10s, editInMember: {cluster: member1, object: Job/kept, merge: {spec: {ttlSecondsAfterFinished: 20}}}}
  - {at: 12s, createInMember: {cluster: member2, manifests: [{apiVersion: batch/v1, kind: Job, metadata: {name: local}, spec: {completions: 0, parallelism: 2, ttlSecondsAfterFinished: 20, template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'app:1'}]}}}}]}}
