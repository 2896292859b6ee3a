apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: web-in-production}
spec:
  source: {builtin: patch}
  match: {kinds: [workload], names: [web], gvcs: [prod]}
  params:
    merge:
      spec: {defaultOptions: {autoscaling: {minScale: 3}}}
    containers:
      main: {cpu: 500m, memory: 1Gi}
    json:
      - {op: remove, path: /spec/defaultOptions/debug}
      - {op: add, path: /spec/containers/0/env/-, value: {name: STAGE, value: production}}
