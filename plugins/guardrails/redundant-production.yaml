apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: redundant-production
spec:
  match: {kinds: [workload], gvcs: [prod, prod-*]}
  action: warn
  validations:
    - expression: >-
        object.spec.?type.orValue('') == 'cron' || object.spec.?defaultOptions.?autoscaling.?minScale.orValue(1) >= 2
      message: Run at least two replicas in production.
      path: spec.defaultOptions.autoscaling.minScale
