# case: names at the edge of what is allowed
{kind: agent, name: a-1}
---
{kind: agent, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
---
{kind: domain, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.1st.example.com}

# case: names that are not allowed
{kind: agent, name: 1st} # expect: invalid-format
---
{kind: gvc, name: prod-} # expect: invalid-format
---
{kind: group, name: our.team} # expect: invalid-format
---
{kind: agent, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa} # expect: invalid-length

# case: a workload's name has at most 49 characters
kind: workload
name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
spec: {type: standard, containers: [{name: app, image: 'app:1'}]}
---
kind: workload
name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa # expect: invalid-length
spec: {type: standard, containers: [{name: app, image: 'app:1'}]}

# case: a description of 250 characters, and a domain's name of 253
kind: domain
name: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\
  aaaaaaaaaaaaaaaaaaaa.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.\
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.example.com"
description: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa

# case: a description of 251 characters
kind: agent
name: office
description: >- # expect: invalid-length
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa

# case: types of workload, and the number of containers
kind: workload
name: eight
spec:
  type: standard
  containers: [{name: c0, image: i}, {name: c1, image: i}, {name: c2, image: i}, {name: c3, image: i},
    {name: c4, image: i}, {name: c5, image: i}, {name: c6, image: i}, {name: c7, image: i}]
---
kind: workload
name: nine
spec:
  type: standard
  containers: [{name: c0, image: i}, {name: c1, image: i}, {name: c2, image: i}, # expect: invalid-length
    {name: c3, image: i}, {name: c4, image: i}, {name: c5, image: i}, {name: c6, image: i}, {name: c7, image: i},
    {name: c8, image: i}]
---
{kind: workload, name: other, spec: {type: daemon, containers: [{name: app, image: 'app:1'}]}} # expect: invalid-choice

# case: container ports and protocols
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      ports:
        - {number: 80, protocol: http}
        - {number: 81, protocol: http2}
        - {number: 82, protocol: grpc}
        - {number: 65535, protocol: tcp}
        - {number: 79} # expect: out-of-range
        - {number: 65536} # expect: out-of-range
        - {number: 83, protocol: udp} # expect: invalid-choice
    - {name: old, image: 'old:1', port: 78} # expect: out-of-range

# case: ports of a direct load balancer
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/24]}}
  loadBalancer:
    direct:
      enabled: true
      ports:
        - {externalPort: 22, protocol: TCP}
        - {externalPort: 32768, protocol: UDP}
        - {externalPort: 21, protocol: TCP} # expect: out-of-range
        - {externalPort: 32769, protocol: TCP} # expect: out-of-range
        - {externalPort: 443, protocol: HTTP} # expect: invalid-choice

# case: names of variables
kind: gvc
name: prod
spec:
  env:
    - {name: -a.B_1, value: x}
    - {name: .hidden, value: x}
    - {name: 1ST, value: x} # expect: invalid-format
    - {name: A B, value: x} # expect: invalid-format
    - {value: x, name: "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\
        AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}

# case: the timing of probes
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: good
      image: app:1
      readinessProbe: {tcpSocket: {port: 80},
        initialDelaySeconds: 0, periodSeconds: 1, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 1}
      livenessProbe: {tcpSocket: {port: 80},
        initialDelaySeconds: 600, periodSeconds: 600, timeoutSeconds: 600, successThreshold: 20, failureThreshold: 20}
    - name: bad
      image: app:1
      readinessProbe:
        tcpSocket: {port: 80}
        initialDelaySeconds: -1 # expect: out-of-range
        periodSeconds: 0 # expect: out-of-range
        timeoutSeconds: 0 # expect: out-of-range
        successThreshold: 0 # expect: out-of-range
        failureThreshold: 0 # expect: out-of-range
      livenessProbe:
        tcpSocket: {port: 80}
        initialDelaySeconds: 601 # expect: out-of-range
        periodSeconds: 601 # expect: out-of-range
        timeoutSeconds: 601 # expect: out-of-range
        successThreshold: 21 # expect: out-of-range
        failureThreshold: 21 # expect: out-of-range

# case: the settings of a job
kind: workload
name: a1
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: 0 3 * * *, concurrencyPolicy: Forbid, restartPolicy: Never, historyLimit: 1, activeDeadlineSeconds: 1}
---
kind: workload
name: a2
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: 0 3 * * *, concurrencyPolicy: Replace, restartPolicy: OnFailure, historyLimit: 10,
    activeDeadlineSeconds: 86400}
---
kind: workload
name: a3
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: 0 3 * * *, concurrencyPolicy: Allow,
    historyLimit: 0, # expect: out-of-range
    activeDeadlineSeconds: 0} # expect: out-of-range
---
kind: workload
name: a4
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: 0 3 * * *,
    concurrencyPolicy: Queue, # expect: invalid-choice
    restartPolicy: Always, # expect: invalid-choice
    historyLimit: 11, # expect: out-of-range
    activeDeadlineSeconds: 86401} # expect: out-of-range

# case: user and group ids
{kind: workload, name: a1, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  securityOptions: {runAsUser: 1, filesystemGroupId: 65534}}}
---
{kind: workload, name: a2, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  securityOptions: {runAsUser: 65534, filesystemGroupId: 1}}}
---
{kind: workload, name: a3, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  securityOptions: {runAsUser: 0, # expect: out-of-range
    filesystemGroupId: 65535}}} # expect: out-of-range
---
{kind: workload, name: a4, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  securityOptions: {runAsUser: 65535, # expect: out-of-range
    filesystemGroupId: 0}}} # expect: out-of-range

# case: Kubernetes form, where quotes count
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
      ports: [{number: '8080'}] # expect: wrong-type
      env: [{name: WORKERS, value: 4}] # expect: wrong-type
      memroy: 128Mi # expect: misspelt-field
