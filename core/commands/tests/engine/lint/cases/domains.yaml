# case: DNS modes
{kind: domain, name: example.co.uk, spec: {dnsMode: ns}} # expect: dns-mode
---
{kind: domain, name: example.org, spec: {gvcLink: //gvc/prod}} # expect: dns-mode, unresolved-link
---
{kind: domain, name: example.com}
---
{kind: domain, name: a.example.com, spec: {dnsMode: ns, certChallengeType: http01}} # expect: dns-mode
---
{kind: domain, name: b.example.com, spec: {dnsMode: ns, certChallengeType: dns01}}
---
{kind: domain, name: x.y.b.example.com, spec: {}} # expect: cname-under-ns
---
{kind: domain, name: ab.example.com, spec: {dnsMode: cname}}
---
{kind: domain, name: apps.example.net, spec: {dnsMode: ns}} # expect: missing-apex

# case: a gvcLink
{kind: workload, name: web, gvc: prod, spec: {type: stateful, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
{kind: secret, name: site, type: tls, data: {cert: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"}}
---
{kind: domain, name: example.com, spec: {gvcLink: //gvc/prod, dnsMode: cname, certChallengeType: dns01,
  ports: [{routes: [{workloadLink: //gvc/prod/workload/web}]}]}} # expect: gvc-link-conflict
---
{kind: domain, name: a.example.com,
  spec: {gvcLink: //gvc/prod, workloadLink: //gvc/prod/workload/web}} # expect: gvc-link-conflict
---
{kind: domain, name: b.example.com, spec: {gvcLink: //gvc/prod, dnsMode: cname, certChallengeType: http01,
  ports: [{number: 80, protocol: http},
  {number: 443}]}} # expect: gvc-link-conflict
---
{kind: domain, name: c.example.com, spec: {gvcLink: //gvc/prod, dnsMode: cname, certChallengeType: http01,
  ports: [{number: 443, tls: {serverCertificate: {secretLink: //secret/site}}}]}}

# case: a workloadLink
{kind: workload, name: web, gvc: prod, spec: {type: stateful, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
{kind: domain, name: a.example.com, spec: {workloadLink: //gvc/prod/workload/web,
  ports: [{routes: [{workloadLink: //gvc/prod/workload/web}]}],
  certChallengeType: http01}} # expect: workload-link-conflict
---
{kind: domain, name: b.example.com, spec: {workloadLink: //gvc/prod/workload/web, ports: [
  {number: 80, protocol: http}, # expect: workload-link-conflict
  {routes: [{workloadLink: //gvc/prod/workload/web}, # expect: workload-link-conflict
    {prefix: /a, workloadLink: //gvc/prod/workload/web}]}]}}

# case: a workloadLink to a workload without a type
{kind: workload, name: web, gvc: prod, spec: {containers: [{name: app, image: 'app:1', port: 80}]}}
---
{kind: domain, name: a.example.com,
  spec: {workloadLink: //gvc/prod/workload/web, # expect: workload-link-needs-stateful
    ports: [{routes: [{workloadLink: //gvc/prod/workload/web}]}]}} # expect: unserved-route

# case: routes on two ports, in Kubernetes form
{kind: workload, name: web, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
{kind: workload, name: web, gvc: staging, spec: {type: standard, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
apiVersion: cpln.io/v1
kind: domain
metadata: {name: example.com}
org: acme
spec:
  ports:
    - {number: 443, routes: [{prefix: /, workloadLink: //gvc/prod/workload/web}]}
    - number: 80
      routes:
        - {prefix: /, workloadLink: /org/acme/gvc/prod/workload/web}
        - {prefix: /a, workloadLink: //gvc/staging/workload/web} # expect: routes-across-gvcs

# case: matching paths and hosts
{kind: workload, name: web, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
kind: domain
name: example.com
spec:
  acceptAllHosts: true
  ports:
    - routes:
        - {prefix: /a, workloadLink: //gvc/prod/workload/web}
        - {prefix: /a, hostPrefix: a., workloadLink: //gvc/prod/workload/web}
        - {prefix: /a, hostPrefix: b., workloadLink: //gvc/prod/workload/web}
        - {prefix: /a, hostRegex: '^c\.', workloadLink: //gvc/prod/workload/web}
        - {prefix: /a, hostRegex: '^d\.', workloadLink: //gvc/prod/workload/web}
        - {prefix: /a, hostPrefix: a., workloadLink: //gvc/prod/workload/web} # expect: duplicate-route
        - {prefix: /b, regex: /b.*, workloadLink: //gvc/prod/workload/web} # expect: route-match
        - {prefix: /c, hostPrefix: a., hostRegex: a, workloadLink: //gvc/prod/workload/web} # expect: route-match
        - {prefix: /d, hostRegex: (a, workloadLink: //gvc/prod/workload/web} # expect: invalid-regex
---
{kind: domain, name: example.org, spec: {acceptAllHosts: true, acceptAllSubdomains: true}} # expect: route-match
---
{kind: domain, name: example.net, spec: {acceptAllHosts: false,
  ports: [{routes: [{hostRegex: a, workloadLink: //gvc/prod/workload/web}]}]}} # expect: route-match

# case: 10 ports
{kind: domain, name: example.com, spec: {ports: [
  {number: 81}, {number: 82}, {number: 83}, {number: 84}, {number: 85}, {number: 86}, {number: 87}, {number: 88},
  {number: 89}, {number: 90}]}}
---
{kind: domain, name: example.org, spec: {ports: [ # expect: invalid-length
  {number: 81}, {number: 82}, {number: 83}, {number: 84}, {number: 85}, {number: 86}, {number: 87}, {number: 88},
  {number: 89}, {number: 90}, {number: 91}]}}

# case: internal domains
{kind: domain, name: acme.internal, spec: {dnsMode: cname, ports: [{number: 80, protocol: http}]}}
---
{kind: domain, name: b.acme.internal, spec: {dnsMode: ns}} # expect: internal-domain
---
{kind: domain, name: c.acme.internal, spec: {dnsMode: cname, gvcLink: //gvc/prod}} # expect: internal-domain, unresolved-link
---
{kind: domain, name: d.acme.internal, spec: {certChallengeType: dns01}} # expect: internal-domain

# case: what needs a dedicated load balancer
{kind: workload, name: web, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1', port: 80}],
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}}}
---
{kind: gvc, name: prod}
---
{kind: domain, name: example.com, spec: {ports: [{number: 80, routes: [{workloadLink: //gvc/prod/workload/web}]},
  {number: 443, protocol: tcp, # expect: needs-dedicated-load-balancer
    routes: [{workloadLink: //gvc/prod/workload/web}]}]}}
---
{kind: domain, name: example.org, spec: {acceptAllSubdomains: true, ports: [{routes: [
  {hostPrefix: a., workloadLink: //gvc/prod/workload/web}]}]}} # expect: needs-dedicated-load-balancer
---
{kind: domain, name: a.example.com, spec: {gvcLink: //gvc/prod,
  ports: [{number: 8443}]}} # expect: needs-dedicated-load-balancer

# case: a route to a workload that lets nobody in
{kind: workload, name: web, gvc: prod, spec: {containers: [{name: app, image: 'app:1', port: 80}]}}
---
{kind: domain, name: example.com,
  spec: {ports: [{routes: [{workloadLink: //gvc/prod/workload/web}]}]}} # expect: unserved-route
# case: one wrong mode is one finding
kind: domain
name: example.com
spec: {dnsMode: ns} # expect: dns-mode
---
kind: domain
name: api.example.com
---
kind: domain
name: b.acme.internal
spec: {dnsMode: ns} # expect: internal-domain
