# Model-written. The org's settings, and who may deploy to it.
kind: org
name: test-org
spec:
  observability:
    logsRetentionDays: 14
---
kind: auditctx
name: deploys
description: Events that the pipeline records
---
kind: serviceaccount
name: pipeline
tags:
  owner: platform
---
kind: group
name: deployers
memberLinks: [//serviceaccount/pipeline]
---
kind: policy
name: deployers-edit-workloads
targetKind: workload
target: all
bindings:
  - permissions: [view, edit, create]
    principalLinks: [//group/deployers]
