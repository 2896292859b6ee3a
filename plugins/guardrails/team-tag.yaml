apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: team-tag
spec:
  match: {kinds: [gvc, workload, volumeset]}
  action: warn
  validations:
    - expression: has(object.tags) && has(object.tags.team)
      message: Say who owns it, with the tag `team`.
      path: tags.team
