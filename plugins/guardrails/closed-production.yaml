apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: closed-production
spec:
  match: {kinds: [workload], gvcs: [prod, prod-*]}
  validations:
    # Two halves of the internet are the whole of it, so any range that large counts.
    - expression: >-
        !object.spec.?firewallConfig.?external.?inboundAllowCIDR.orValue([]).exists(cidr, cidr.matches('/[0-7]$'))
      message: Nothing in production may be open to the internet.
      path: spec.firewallConfig.external.inboundAllowCIDR
    - expression: "!object.spec.?loadBalancer.?direct.?enabled.orValue(false)"
      message: Nothing in production may have a load balancer of its own.
      path: spec.loadBalancer.direct.enabled
