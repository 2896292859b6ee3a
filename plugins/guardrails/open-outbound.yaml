apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: open-outbound
spec:
  match: {kinds: [workload]}
  action: audit
  validations:
    - expression: "!('0.0.0.0/0' in object.spec.?firewallConfig.?external.?outboundAllowCIDR.orValue([]))"
      message: The workload can reach the whole internet.
      path: spec.firewallConfig.external.outboundAllowCIDR
