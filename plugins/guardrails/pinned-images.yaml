apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: pinned-images
spec:
  match: {kinds: [workload]}
  validations:
    - expression: >-
        object.spec.containers.all(c, !c.image.endsWith(':latest') && c.image.matches('[:@][^/]+$'))
      message: Pin every image to a version.
      messageExpression: >-
        'Pin the image of ' + object.spec.containers
          .filter(c, c.image.endsWith(':latest') || !c.image.matches('[:@][^/]+$'))
          .map(c, c.name).join(', ') + ' to a version.'
      path: spec.containers
