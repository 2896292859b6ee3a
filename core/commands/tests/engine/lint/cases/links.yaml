# case: each way to write a link to an identity of the same GVC
{kind: identity, name: api, gvc: prod, org: acme}
---
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: //identity/api}}
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: //gvc/prod/identity/api}}
---
{kind: workload, name: a3, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: /org/acme/gvc/prod/identity/api}}
---
{kind: workload, name: a4, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: //identity/apo}} # expect: unresolved-link
---
{kind: workload, name: a5, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: identity/api}} # expect: invalid-link

# case: an identity of another GVC, in Kubernetes form
{kind: identity, name: api, org: acme, gvc: staging}
---
apiVersion: cpln.io/v1
kind: workload
metadata: {name: api}
org: acme
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  identityLink: /org/acme/gvc/staging/identity/api # expect: link-to-other-gvc

# case: a namesake in another GVC does not resolve a link
{kind: identity, name: api, gvc: staging}
---
{kind: identity, name: web, gvc: prod}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  identityLink: //identity/api}} # expect: unresolved-link

# case: links of the wrong kind
kind: gvc
name: prod
spec:
  pullSecretLinks: [//agent/registry] # expect: wrong-link-kind
  staticPlacement: {locationLinks: [//gvc/aws-eu-central-1]} # expect: wrong-link-kind
  loadBalancer: {dedicated: true, ipSet: //agent/fixed} # expect: wrong-link-kind
---
{kind: ipset, name: fixed, spec: {link: //secret/api}} # expect: wrong-link-kind
---
{kind: domain, name: example.com, spec: {ports: [{routes: [{workloadLink: //gvc/prod}]}]}} # expect: wrong-link-kind
---
{kind: identity, name: api, aws: {cloudAccountLink: //secret/aws, roleName: api}} # expect: wrong-link-kind

# case: links without a GVC, from resources that have none
{kind: policy, name: api, targetKind: workload, targetLinks: [//workload/api]} # expect: malformed-link
---
{kind: ipset, name: fixed, spec: {link: //workload/api}} # expect: link-without-gvc
---
{kind: domain, name: example.com,
  spec: {ports: [{routes: [{workloadLink: //workload/api}]}]}} # expect: link-without-gvc

# case: links that lead outside the set
{kind: secret, name: db, type: opaque, data: {payload: example}}
---
{kind: group, name: team}
---
kind: gvc
name: prod
spec:
  pullSecretLinks: [//secret/registry] # expect: unresolved-link
  env: [{name: DB, value: 'cpln://secret/bd'}] # expect: unresolved-link
---
kind: policy
name: db
targetKind: secret
targetLinks: [//secret/db, //secret/cache] # expect: unresolved-link
bindings:
  - {permissions: [view], principalLinks: [//group/team, //group/viewers, //group/superusers, //user/ann@example.com]}
  - {permissions: [use], principalLinks: [//group/taem]} # expect: unresolved-link

# case: a missing workload in a firewall and in a route
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig:
    internal: {inboundAllowType: same-gvc, inboundAllowWorkload: [//gvc/prod/workload/job]} # expect: unresolved-link
---
kind: domain
name: example.com
spec: {ports: [{routes: [{workloadLink: //gvc/prod/workload/web}]}]} # expect: unresolved-link

# case: locations
{kind: location, name: our-own-basement}
---
kind: gvc
name: prod
spec:
  staticPlacement:
    locationLinks:
      - //location/aws-us-east-2
      - /org/acme/location/gcp-us-east1
      - //location/our-own-basement
      - //location/gcp-us-east-1 # expect: misspelt-location
      - /org/acme/location/azure-east-us2 # expect: misspelt-location
---
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  localOptions: [{location: //location/aws-us-eats-2}] # expect: misspelt-location

# case: an IP set and a direct load balancer that name each other
{kind: ipset, name: fixed, spec: {link: //gvc/prod/workload/api}}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/24]}},
  loadBalancer: {direct: {enabled: true, ipSet: //ipset/fixed}}}}

# case: a workload does not name its IP set
{kind: ipset, name: fixed, spec: {link: //gvc/prod/workload/api}} # expect: one-way-ip-set
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/24]}},
  loadBalancer: {direct: {enabled: true}}}}

# case: an IP set does not name its workload or its GVC
{kind: ipset, name: fixed, spec: {locations: []}}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/24]}},
  loadBalancer: {direct: {enabled: true, ipSet: //ipset/fixed}}}} # expect: one-way-ip-set
---
{kind: gvc, name: prod, spec: {loadBalancer: {dedicated: true, ipSet: //ipset/fixed}}} # expect: one-way-ip-set
# case: links to images, misspelt URIs, and a GVC that nothing is in
kind: gvc
name: prod
spec:
  pullSecretLinks: [//image/registry] # expect: wrong-link-kind
  env:
    - {name: A, value: 'cpln://secrets/db'} # expect: invalid-uri
    - {name: B, value: 'cpln://secret/'} # expect: invalid-uri
    - {name: C, value: 'cpln://reference/metadata.name'}
---
kind: policy
name: viewers
targetKind: gvc
targetLinks:
  - //gvc/prod
  - //gvc/staging # expect: unresolved-link

# case: a link that is refused is one finding, and one that only leads nowhere is a warning
kind: gvc
name: prod
org: acme
spec:
  pullSecretLinks:
    - //secret/Registry # expect: invalid-link
    - /org/rival/secret/registry # expect: link-to-other-org
    - //secrets/registry # expect: invalid-link
    - //secret/registry/key # expect: malformed-link
