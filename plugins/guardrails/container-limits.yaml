apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: container-limits
spec:
  match: {kinds: [workload]}
  validations:
    - expression: object.spec.containers.all(c, cpu(c.?cpu.orValue(0)) <= cpu(4))
      message: A container may have up to 4 cores.
      path: spec.containers
    - expression: object.spec.containers.all(c, memory(c.?memory.orValue(0)) <= memory('8Gi'))
      message: A container may have up to 8Gi of memory.
      path: spec.containers
