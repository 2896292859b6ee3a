apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: open-outbound
spec:
  match: {kinds: [workload]}
  action: audit
  variables:
    # An entry with no slash is one address.
    - name: ranges
      expression: >-
        object.spec.?firewallConfig.?external.?outboundAllowCIDR.orValue([]).map(text, text.contains('/'), cidr(text))
    - name: private
      expression: "[cidr('10.0.0.0/8'), cidr('100.64.0.0/10'), cidr('fc00::/7')]"
  validations:
    - expression: >-
        variables.ranges.all(range, range.prefixLength() >= (range.ip().family() == 4 ? 12 : 24)
          || variables.private.exists(network, network.containsCIDR(range)))
      message: The workload can reach the internet at large.
      path: spec.firewallConfig.external.outboundAllowCIDR
