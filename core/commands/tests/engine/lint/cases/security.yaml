# case: images
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: nginx} # expect: unpinned-image
    - {name: c2, image: 'registry.example.com:5000/app'} # expect: unpinned-image
    - {name: c3, image: '//image/app:latest'} # expect: unpinned-image
    - {name: c4, image: 'registry.example.com:5000/app:1'}
    - {name: c5, image: '//image/app:latest-1'}
    - {name: c6, image: 'app:latest@sha256:0000000000000000000000000000000000000000000000000000000000000000'}

# case: open firewalls
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {outboundAllowCIDR: [0.0.0.0/0]}}}} # expect: open-firewall
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundAllowCIDR: ['::/0']}}}} # expect: open-firewall
---
{kind: workload, name: a3, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  firewallConfig: {external: {inboundBlockedCIDR: [0.0.0.0/0], outboundBlockedCIDR: [0.0.0.0/0]}}}}

# case: a public site that says so
kind: workload
name: web
tags: {aileron.cpln.io/lint-ignore: open-firewall}
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}

# case: credentials in variables, in Kubernetes form
apiVersion: cpln.io/v1
kind: workload
metadata: {name: api}
org: acme
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: API_TOKEN, value: made-up-words} # expect: plain-credential
        - {name: client_secret, value: made-up-words} # expect: plain-credential
        - {name: DB_URL, value: 'postgres://app:made-up@db.example.com/app'} # expect: plain-credential
        - {name: CACHE_URL, value: 'redis://app@cache.example.com:6379'}
        - {name: QUEUE_URL, value: 'amqp://app:$(QUEUE_PASSWORD)@queue.example.com'}
        - {name: DB_PASSWORD, value: ''}
        - {name: DB_PASSWORD_FILE, value: /run/db}
        - {name: TOKEN_TTL, value: '3600'}
        - {name: TOKENIZER, value: wordpiece}

# case: wide and narrow permissions on every resource
kind: policy
name: workloads
targetKind: workload
target: all
bindings:
  - {permissions: [view], principalLinks: [//group/viewers]}
---
{kind: policy, name: p0, targetKind: gvc, target: all, # expect: broad-policy
  bindings: [{permissions: [manage], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p1, targetKind: gvc, target: all, # expect: broad-policy
  bindings: [{permissions: [edit], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p2, targetKind: volumeset, target: all, # expect: broad-policy
  bindings: [{permissions: [delete], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p3, targetKind: workload, target: all, # expect: broad-policy
  bindings: [{permissions: [connect], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p4, targetKind: workload, target: all, # expect: broad-policy
  bindings: [{permissions: [exec], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p5, targetKind: user, target: all, # expect: broad-policy
  bindings: [{permissions: [impersonate], principalLinks: [//group/viewers]}]}
---
{kind: policy, name: p6, targetKind: serviceaccount, target: all, # expect: broad-policy
  bindings: [{permissions: [addKey], principalLinks: [//group/viewers]}]}

# case: AWS-managed policies
kind: cloudaccount
name: amazon
provider: aws
data: {roleArn: 'arn:aws:iam::123456789012:role/cpln'}
---
kind: identity
name: backup
gvc: prod
aws:
  cloudAccountLink: //cloudaccount/amazon
  policyRefs:
    - aws::ReadOnlyAccess # expect: broad-cloud-access
    - aws::AmazonS3FullAccess # expect: broad-cloud-access
    - aws::CloudWatchReadOnlyAccess
    - ReadOnlyAccess
