apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [.]
  cases:
    - name: a careful production workload passes
      input:
        kind: workload
        name: web
        gvc: prod-eu
        tags: &owned {team: shop}
        spec:
          containers:
            - &main {name: main, image: "registry.example.com:5000/web:1.2", cpu: 4, memory: 8Gi}
            - name: helper
              image: helper@sha256:0123
              env: [{name: DB_PASSWORD, value: "cpln://secret/db"}, {name: TOKEN_URL, value: "https://example.com"}]
          defaultOptions: {autoscaling: {minScale: 2}}
          firewallConfig: {external: {inboundAllowCIDR: [10.0.0.0/8], outboundAllowCIDR: [10.0.0.0/8]}}
      findings: []
    - name: images must be pinned
      input:
        kind: workload
        name: web
        tags: *owned
        spec:
          containers:
            - *main
            - {name: a, image: "web:latest"}
            - {name: b, image: "registry.example.com:5000/web"}
      findings:
        - {rule: guardrail/pinned-images, severity: error, message: "Pin the image of a, b to a version."}
    - name: production is closed and redundant
      context: {gvc: prod}
      input: &open
        kind: workload
        name: web
        tags: *owned
        spec:
          containers: [*main]
          firewallConfig: {external: {inboundAllowCIDR: [128.0.0.0/1], outboundAllowCIDR: [0.0.0.0/0]}}
          loadBalancer: {direct: {enabled: true}}
      findings:
        - {rule: guardrail/closed-production, severity: error, message: open to the internet}
        - {rule: guardrail/closed-production, severity: error, message: load balancer}
        - {rule: guardrail/redundant-production, severity: warning}
        - {rule: guardrail/open-outbound, severity: audit}
    - name: staging need not be
      context: {gvc: staging}
      input: *open
      findings:
        - {rule: guardrail/open-outbound}
    - name: private networks, providers and single addresses are not the internet
      context: {gvc: prod}
      input:
        kind: workload
        name: db
        tags: *owned
        spec:
          type: stateful
          containers: [*main]
          firewallConfig:
            external:
              inboundAllowCIDR: &narrow [10.0.0.0/8, "fc00::/7", 104.16.0.0/13, "2a06:98c0::/29", 203.0.113.7]
              outboundAllowCIDR: *narrow
      findings: []
    - name: a public range as large as a private one is
      context: {gvc: prod}
      input:
        kind: workload
        name: db
        tags: *owned
        spec:
          type: stateful
          containers: [*main]
          firewallConfig:
            external:
              inboundAllowCIDR: &large [11.0.0.0/8]
              outboundAllowCIDR: *large
      findings: [{rule: guardrail/closed-production}, {rule: guardrail/open-outbound}]
    - name: and so is all of IPv6
      context: {gvc: prod}
      input:
        kind: workload
        name: db
        tags: *owned
        spec:
          type: stateful
          containers: [*main]
          firewallConfig:
            external:
              inboundAllowCIDR: &six ["::/0"]
              outboundAllowCIDR: *six
      findings: [{rule: guardrail/closed-production}, {rule: guardrail/open-outbound}]
    - name: containers have limits, and no credentials
      input:
        kind: workload
        name: web
        spec:
          containers: [{name: main, image: "web:1", cpu: 4001m, memory: 9G, env: [{name: API_KEY, value: abc}]}]
      findings:
        - {rule: guardrail/container-limits, message: cores}
        - {rule: guardrail/container-limits, message: memory}
        - {rule: guardrail/no-inline-credentials}
        - {rule: guardrail/team-tag, severity: warning}
    - name: a policy may not reveal every secret
      input: {kind: policy, name: p, targetKind: secret, target: all, bindings: [{permissions: [reveal]}]}
      findings:
        - {rule: guardrail/no-reveal-of-all-secrets}
    - name: nor by a query without terms
      input: {kind: policy, name: p, targetKind: secret, targetQuery: {kind: secret}, bindings: [{permissions: [use]}]}
      findings:
        - {rule: guardrail/no-reveal-of-all-secrets}
    - name: it may list them
      input: {kind: policy, name: p, targetKind: secret, target: all, bindings: [{permissions: [view]}]}
      findings: []
    - name: production data is kept, and has snapshots
      input: {kind: volumeset, name: data, gvc: prod, tags: *owned, spec: {initialCapacity: 10}}
      findings:
        - {rule: guardrail/kept-production-data, severity: error}
        - {rule: guardrail/scheduled-snapshots, severity: warning}
    - name: a kept volume set with snapshots passes
      input:
        kind: volumeset
        name: data
        gvc: prod
        tags: {team: shop, cpln.io/resource-policy: keep}
        spec: {initialCapacity: 10, snapshots: {schedule: "0 3 * * *"}}
      findings: []
