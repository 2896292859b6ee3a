apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: default-resources}
spec:
  source: {builtin: default-resources}
  match: {kinds: [workload]}
  params: {cpu: 250m, memory: 256Mi}
