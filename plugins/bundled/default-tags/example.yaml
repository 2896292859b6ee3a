apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: default-team}
spec:
  source: {builtin: default-tags}
  params:
    tags: {team: platform}
---
apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: environment}
spec:
  source: {builtin: default-tags}
  match: {gvcs: [prod]}
  params:
    tags: {environment: production}
    overwrite: true
