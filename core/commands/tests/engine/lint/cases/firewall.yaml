# case: addresses and host names
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig:
    external:
      inboundAllowCIDR: [203.0.113.7, 203.0.113.0/32, '2001:db8::/32']
      inboundBlockedCIDR: [203.0.113.256] # expect: invalid-cidr
      outboundAllowCIDR: [example.com] # expect: invalid-cidr
      outboundBlockedCIDR: ['2001:db8::/129'] # expect: invalid-cidr
      outboundAllowHostname:
        - '*.example.com'
        - API.example.com # expect: invalid-hostname
        - '*.*.example.com' # expect: invalid-hostname
        - api.*.example.com # expect: invalid-hostname
        - example.com:443 # expect: invalid-hostname
        - example.com/path # expect: invalid-hostname
        - "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.\
          aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.example.com"

# case: 250 inbound ranges
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: [&a 203.0.113.7,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]}}}}
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: [&a 203.0.113.7, # expect: invalid-length
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]}}}}

# case: outbound ports
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig:
    external:
      outboundAllowHostname: [example.com]
      outboundAllowPort:
        - {number: 80, protocol: http}
        - {number: 443, protocol: https}
        - {number: 65000, protocol: tcp}
        - {number: 79, protocol: tcp} # expect: out-of-range
        - {number: 65001, protocol: tcp} # expect: out-of-range
        - {number: 9090, protocol: tcp} # expect: reserved-port
        - {number: 8443, protocol: grpc} # expect: invalid-choice

# case: private ranges and their public neighbours
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig:
    external:
      inboundAllowCIDR: [10.0.0.0/8]
      outboundAllowPort: [{number: 5432, protocol: tcp}]
      outboundAllowCIDR: [0.0.0.0/0, 11.0.0.0/8, 172.15.255.255, 172.32.0.0/16, 100.128.0.0/16,
        172.31.255.255, # expect: private-outbound-range
        192.168.1.0/24, # expect: private-outbound-range
        127.0.0.0/8, # expect: private-outbound-range
        169.254.0.0/16, # expect: private-outbound-range
        100.64.0.0/10, # expect: private-outbound-range
        'fd00::/8'] # expect: private-outbound-range

# case: internal callers
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {internal: {inboundAllowType: everyone}}}} # expect: invalid-choice
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {internal: {inboundAllowType: same-gvc, inboundAllowWorkload: [
  /org/acme/gvc/prod/workload/a1, 'cpln://internal/keda',
  //workload/a1]}}}} # expect: caller-without-gvc

# case: calls between workloads
{kind: workload, name: closed, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}]}}
---
{kind: workload, name: near, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {internal: {inboundAllowType: same-gvc}}}}
---
{kind: workload, name: open, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {internal: {inboundAllowType: same-org}}}}
---
{kind: workload, name: list, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {internal: {inboundAllowType: workload-list,
  inboundAllowWorkload: [//gvc/staging/workload/web]}}}}
---
{kind: workload, name: web, gvc: staging, spec: {type: standard, containers: [{name: app, image: 'app:1', args: [
  open.prod.cpln.local, list.prod.cpln.local,
  'http://closed.prod.cpln.local:8080/v1', # expect: blocked-call
  --peer=near.prod.cpln.local]}]}} # expect: blocked-call
---
{kind: workload, name: web, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1', args: [
  near.prod.cpln.local,
  list.prod.cpln.local]}]}} # expect: blocked-call

# case: header filters, in Kubernetes form
apiVersion: cpln.io/v1
kind: workload
metadata: {name: api}
org: acme
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig:
    external:
      inboundAllowCIDR: [0.0.0.0/0]
      http:
        inboundHeaderFilter:
          - {key: x-a, blockedValues: ['(?i)^bot\d+$', '\Q(\E', '(?P<v>[[:alpha:]]{2,3})']}
          - {key: x-b, allowedValues: [a], blockedValues: [b]} # expect: header-filter
          - {key: x-c, allowedValues: ['(a)\1']} # expect: invalid-regex
          - {key: x-d, blockedValues: ['(?<=a)b']} # expect: invalid-regex
          - {key: x-e, blockedValues: ['*bot']} # expect: invalid-regex
          - {key: x-f, blockedValues: ['[a']} # expect: invalid-regex
          - {key: x-g, blockedValues: ['\Q(\Ea++']} # expect: invalid-regex
          - {key: x-h, blockedValues: ['[\w-.]{1001}']} # expect: invalid-regex
          - {key: x-i, blockedValues: ['[[][\w-.]\Q(\E{', '\u00e9', '\p{Script=Greek}']}
# case: an agent may be a caller
kind: agent
name: office
---
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig: {internal: {inboundAllowWorkload: [//agent/office, 'cpln://internal/keda']}}
