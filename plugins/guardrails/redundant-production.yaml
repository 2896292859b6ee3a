apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: redundant-production
spec:
  match: {kinds: [workload], gvcs: [prod, prod-*]}
  action: warn
  # A job runs to its end, and a stateful replica has data of its own, so neither is made safer by a second one.
  matchConditions:
    - name: serves-requests
      expression: "!(object.spec.?type.orValue('') in ['cron', 'stateful'])"
  validations:
    - expression: object.spec.?defaultOptions.?autoscaling.?minScale.orValue(1) >= 2
      message: Run at least two replicas in production.
      path: spec.defaultOptions.autoscaling.minScale
