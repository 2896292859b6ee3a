apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: pinned-images
spec:
  match: {kinds: [workload]}
  variables:
    - name: unpinned
      expression: object.spec.containers.filter(c, c.image.endsWith(':latest') || !c.image.matches('[:@][^/]+$'))
  validations:
    - expression: variables.unpinned == []
      message: Pin every image to a version.
      messageExpression: "'Pin the image of ' + variables.unpinned.map(c, c.name).join(', ') + ' to a version.'"
      path: spec.containers
