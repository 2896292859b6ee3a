apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: scheduled-snapshots
spec:
  match: {kinds: [volumeset]}
  action: warn
  validations:
    - expression: object.spec.?snapshots.?schedule.hasValue()
      message: The volume set has no schedule for snapshots.
      path: spec.snapshots.schedule
