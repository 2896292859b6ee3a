apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: no-reveal-of-all-secrets
spec:
  match: {kinds: [policy]}
  validations:
    - expression: >-
        object.targetKind != 'secret'
        || !has(object.target) && (!has(object.targetQuery) || object.targetQuery.?spec.?terms.orValue([]) != [])
        || object.?bindings.orValue([]).all(b, b.permissions.all(p, !(p in ['reveal', 'use', 'edit', 'manage'])))
      message: Name the secrets that a policy gives access to.
      path: target
