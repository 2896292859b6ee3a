apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata:
  name: team-tags
spec:
  source: {path: team-tags.wasm}
  params: {team: payments}
