apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: closed-production
spec:
  match: {kinds: [workload], gvcs: [prod, prod-*]}
  variables:
    # An entry with no slash is one address.
    - name: ranges
      expression: >-
        object.spec.?firewallConfig.?external.?inboundAllowCIDR.orValue([]).map(text, text.contains('/'), cidr(text))
    - name: private
      expression: "[cidr('10.0.0.0/8'), cidr('100.64.0.0/10'), cidr('fc00::/7')]"
  validations:
    # Two halves of the internet are the whole of it, so any public range that is larger than a big provider's counts.
    - expression: >-
        variables.ranges.all(range, range.prefixLength() >= (range.ip().family() == 4 ? 12 : 24)
          || variables.private.exists(network, network.containsCIDR(range)))
      message: Nothing in production may be open to the internet.
      path: spec.firewallConfig.external.inboundAllowCIDR
    - expression: "!object.spec.?loadBalancer.?direct.?enabled.orValue(false)"
      message: Nothing in production may have a load balancer of its own.
      path: spec.loadBalancer.direct.enabled
