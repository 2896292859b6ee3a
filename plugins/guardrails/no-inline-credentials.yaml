apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: no-inline-credentials
spec:
  match: {kinds: [workload]}
  validations:
    - expression: >-
        object.spec.containers.all(c, c.?env.orValue([]).all(e,
          !['PASSWORD', 'SECRET', 'TOKEN', 'API_KEY'].exists(word, e.name.endsWith(word))
          || e.?value.orValue('') == '' || e.value.startsWith('cpln://')))
      message: Keep credentials in a secret, and refer to it as cpln://secret/NAME.
      path: spec.containers
