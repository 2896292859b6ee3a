apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: team}
spec:
  source: {path: plugin.wasm}
  params: {team: frozen}
---
apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata: {name: described}
spec:
  action: warn
  match: {kinds: [workload]}
  validations: [{expression: has(object.description), message: describe it}]
