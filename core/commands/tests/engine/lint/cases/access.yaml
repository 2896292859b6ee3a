# case: the scope of a policy
{kind: policy, name: p1, targetKind: secret} # expect: policy-scope
---
{kind: policy, name: p2, targetKind: secret, targetQuery: {spec: {terms: [{tag: team, value: a}]}}}
---
{kind: policy, name: p3, targetKind: group, targetLinks: [//group/viewers],
  targetQuery: {spec: {terms: [{tag: team, value: a}]}}} # expect: policy-scope
---
{kind: policy, name: p4, targetKind: secret, target: all, targetQuery: {spec: {terms: [{tag: team, value: a}]}}} # expect: policy-scope
---
{kind: policy, name: p5, targetKind: workload, targetLinks: [//gvc/prod]} # expect: policy-target-kind, unresolved-link

# case: 50 bindings
{kind: policy, name: p1, targetKind: secret, target: all, bindings: [
  &b {permissions: [view], principalLinks: [//group/viewers]},
  *b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,
  *b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]}
---
{kind: policy, name: p2, targetKind: secret, target: all, bindings: [ # expect: invalid-length
  &b {permissions: [view], principalLinks: [//group/viewers]},
  *b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,
  *b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]}

# case: 200 targets and principals
{kind: policy, name: p1, targetKind: group, targetLinks: &all [&a //group/viewers,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a],
  bindings: [{permissions: [view], principalLinks: *all}]}

# case: 201 targets
{kind: policy, name: p1, targetKind: group, targetLinks: [&a //group/viewers, # expect: invalid-length
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]}

# case: 201 principals
{kind: policy, name: p1, targetKind: secret, target: all, bindings: [{permissions: [view],
  principalLinks: [&a //group/viewers, # expect: invalid-length
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,
  *a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]}]}

# case: the permissions of each kind, and one that it lacks
{kind: policy, name: gvc, targetKind: gvc, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [create, delete, edit, view, manage,
  use]}]} # expect: unknown-permission
---
{kind: policy, name: agent, targetKind: agent, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [use,
  reveal]}]} # expect: unknown-permission
---
{kind: policy, name: domain, targetKind: domain, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [use,
  pull]}]} # expect: unknown-permission
---
{kind: policy, name: identity, targetKind: identity, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [use,
  exec]}]} # expect: unknown-permission
---
{kind: policy, name: group, targetKind: group, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [manage,
  use]}]} # expect: unknown-permission
---
{kind: policy, name: policy, targetKind: policy, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [edit,
  use]}]} # expect: unknown-permission
---
{kind: policy, name: quota, targetKind: quota, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [create,
  delete]}]} # expect: unknown-permission
---
{kind: policy, name: secret, targetKind: secret, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [use, reveal,
  exec]}]} # expect: unknown-permission
---
{kind: policy, name: workload, targetKind: workload, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [connect, configureLoadBalancer, exec, exec.runCronWorkload, exec.stopReplica,
  exec.echo]}]} # expect: unknown-permission
---
{kind: policy, name: volumeset, targetKind: volumeset, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [exec, exec.createVolumeSnapshot, exec.deleteVolumeSnapshot, exec.deleteVolume, exec.expandVolume,
  exec.shrinkVolume, exec.restoreVolume,
  connect]}]} # expect: unknown-permission
---
{kind: policy, name: image, targetKind: image, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [pull,
  push]}]} # expect: unknown-permission
---
{kind: policy, name: serviceacc, targetKind: serviceaccount, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [addKey,
  browse]}]} # expect: unknown-permission
---
{kind: policy, name: cloudaccou, targetKind: cloudaccount, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [browse,
  pull]}]} # expect: unknown-permission
---
{kind: policy, name: auditctx, targetKind: auditctx, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [create, readAudit, writeAudit,
  delete]}]} # expect: unknown-permission
---
{kind: policy, name: location, targetKind: location, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [create, use,
  delete]}]} # expect: unknown-permission
---
{kind: policy, name: user, targetKind: user, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [delete, invite, impersonate,
  create]}]} # expect: unknown-permission
---
{kind: policy, name: org, targetKind: org, target: all, bindings: [{principalLinks: [//group/viewers],
  permissions: [edit, view, manage, exec, exec.echo, grafanaAdmin, readLogs, readMetrics, readUsage,
  viewAccessReport,
  delete]}]} # expect: unknown-permission

# case: undocumented permissions are not checked
{kind: policy, name: p1, targetKind: mk8s, target: all,
  bindings: [{permissions: [clusterAdmin, anything], principalLinks: [//group/viewers]}]}

# case: members of a group, in Kubernetes form
{apiVersion: cpln.io/v1, kind: serviceaccount, metadata: {name: ci}, org: acme}
---
{apiVersion: cpln.io/v1, kind: group, metadata: {name: team}, org: acme, memberLinks: [
  //user/ann@example.com, /org/acme/serviceaccount/ci,
  //group/viewers]} # expect: group-member

# case: network resources
kind: identity
name: api
networkResources:
  - {name: n1, IPs: [10.0.0.1, 10.0.0.2, 10.0.0.3, 10.0.0.4, 10.0.0.5], ports: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  - {name: n1, FQDN: db.example.com, ports: [5432]} # expect: network-resource
  - {name: n2, ports: [5432]} # expect: network-resource
  - {name: n3, IPs: [10.0.0.1, 10.0.0.2, 10.0.0.3, 10.0.0.4, 10.0.0.5, 10.0.0.6], ports: [1]} # expect: invalid-length
  - {name: n4, IPs: [], ports: [1]} # expect: invalid-length
  - {name: n5, IPs: [10.0.0.256], ports: [1]} # expect: invalid-cidr
  - {name: n6, FQDN: a.example.com, ports: []} # expect: invalid-length
  - {name: n7, FQDN: b.example.com, ports: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]} # expect: invalid-length
  - {name: n8, IPs: ['2001:db8::5'], ports: [1]} # expect: invalid-format
  - {name: n9, IPs: ['10.0.0.5:5432'], ports: [1]} # expect: invalid-cidr
  - {name: n10, FQDN: DB.example.com, ports: [1]} # expect: network-resource
  - {name: c.example.com, FQDN: c.example.com, ports: [1]} # expect: network-resource

# case: one finding for each mistake in a choice of fields
{kind: cloudaccount, name: cloud, provider: gcp, data: {projectId: shop-prod}}
---
{kind: identity, name: i1, aws: {cloudAccountLink: //cloudaccount/cloud, policyRefs: [], trustPolicy: {},
  roleName: api}} # expect: conflicting-field
---
{kind: identity, name: i2, gcp: {cloudAccountLink: //cloudaccount/cloud}} # expect: unverified-limit
---
{kind: identity, name: i3, nativeNetworkResources: [{name: db, ports: [1]}]} # expect: missing-field
---
{kind: identity, name: i4, aws: {cloudAccountLink: //cloudaccount/cloud, policyRef: [logs]}} # expect: misspelt-field
