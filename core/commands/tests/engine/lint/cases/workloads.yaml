# case: reserved names
kind: workload
name: db-headless # expect: reserved-name
spec:
  type: standard
  containers:
    - {name: debugger-app, image: 'app:1'} # expect: reserved-name
    - {name: istio-proxy, image: 'app:1'} # expect: reserved-name
    - {name: queue-proxy, image: 'app:1'} # expect: reserved-name
    - {name: istio-validation, image: 'app:1'} # expect: reserved-name
    - {name: debugger, image: 'app:1'}
    - {name: my-cpln-app, image: 'app:1'}
    - {name: istio-proxy2, image: 'app:1'}
---
{kind: workload, name: db-headless-2, spec: {type: standard, containers: [{name: app, image: 'app:1'}]}}

# case: no containers
{kind: workload, name: api, spec: {type: standard}} # expect: missing-image

# case: the least CPU and memory
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', cpu: 0.025, memory: 32Mi, minCpu: 25m, minMemory: 32Mi}
    - {name: c2, image: 'app:1', cpu: 24m, memory: 32Mi} # expect: too-few-resources
    - {name: c3, image: 'app:1', memory: 31Mi} # expect: too-few-resources
    - {name: c4, image: 'app:1', memory: 32M} # expect: too-few-resources
    - {name: c5, image: 'app:1', minCpu: 24m} # expect: too-few-resources
    - {name: c6, image: 'app:1', minMemory: 31Mi} # expect: too-few-resources

# case: minimums against limits, in different units
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', cpu: 1, minCpu: 1000m, memory: 1Gi, minMemory: 1024Mi}
    - {name: c2, image: 'app:1', cpu: 1, minCpu: 1001m} # expect: minimum-above-limit
    - {name: c3, image: 'app:1', cpu: 1, memory: 1Gi, minMemory: 1025Mi} # expect: minimum-above-limit
    - {name: c4, image: 'app:1', minMemory: 129Mi} # expect: minimum-above-limit

# case: 8 MiB for each millicore
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', memory: 400Mi}
    - {name: c2, image: 'app:1', memory: 401Mi} # expect: memory-cpu-ratio
    - {name: c3, image: 'app:1', cpu: 1, memory: 8000Mi}
    - {name: c4, image: 'app:1', cpu: 1, memory: 8Gi} # expect: memory-cpu-ratio

# case: 32 MiB for each millicore with the tag, in Kubernetes form
apiVersion: cpln.io/v1
kind: workload
metadata: {name: api}
org: acme
gvc: prod
tags: {cpln/relaxMemoryToCpuRatio: 'true'}
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', memory: 1600Mi}
    - {name: c2, image: 'app:1', memory: 1601Mi} # expect: memory-cpu-ratio

# case: the gap between least and most binds only stateful workloads
kind: workload
name: db
spec:
  type: stateful
  containers:
    - {name: c1, image: 'app:1', cpu: 6, minCpu: 2, memory: 6Gi, minMemory: 2Gi}
    - {name: c2, image: 'app:1', cpu: 1, memory: 1Gi, minMemory: 256Mi}
    - {name: c3, image: 'app:1', cpu: 1, minCpu: 249m} # expect: stateful-resource-gap
    - {name: c4, image: 'app:1', cpu: 6001m, minCpu: 2} # expect: stateful-resource-gap
    - {name: c5, image: 'app:1', cpu: 1, memory: 1Gi, minMemory: 255Mi} # expect: stateful-resource-gap
    - {name: c6, image: 'app:1', cpu: 1, memory: 6145Mi, minMemory: 2Gi} # expect: stateful-resource-gap
---
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1', cpu: 8, minCpu: 25m, memory: 8Gi, minMemory: 32Mi}]

# case: GPUs
{kind: workload, name: a1, spec: {type: standard, containers: [
  {name: c1, image: 'app:1', cpu: 16, memory: 28Gi, gpu: {nvidia: {model: t4, quantity: 4}}},
  {name: c2, image: 'app:1', gpu: {custom: {resource: example.com/card}}}]}} # expect: gpu-requirements
---
{kind: workload, name: a2, spec: {type: standard, containers: [{name: app, image: 'app:1', cpu: 2, memory: 7Gi,
  gpu: {nvidia: {model: t4, quantity: 5}}}]}} # expect: out-of-range
---
{kind: workload, name: a3, spec: {type: standard, containers: [{name: app, image: 'app:1', cpu: 2, memory: 7Gi,
  gpu: {nvidia: {model: a10g, quantity: 2}}}]}} # expect: gpu-requirements
---
{kind: workload, name: a4, spec: {type: standard, containers: [{name: app, image: 'app:1', cpu: 2, memory: 7Gi,
  gpu: {nvidia: {model: h100}}}]}} # expect: unverified-limit

# case: a GPU with Capacity AI
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1', cpu: 2, memory: 7Gi, gpu: {nvidia: {model: t4, quantity: 1}}}]
  defaultOptions: {capacityAI: true} # expect: gpu-requirements
  localOptions:
    - {location: //location/aws-us-east-2, capacityAI: true} # expect: gpu-requirements
    - {location: //location/aws-us-west-2, capacityAI: false}
    - {location: //location/gcp-us-east1} # expect: gpu-requirements

# case: reserved and repeated ports
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      ports:
        - {number: 8012} # expect: reserved-port
        - {number: 8022} # expect: reserved-port
        - {number: 9091} # expect: reserved-port
        - {number: 15000} # expect: reserved-port
        - {number: 15001} # expect: reserved-port
        - {number: 15006} # expect: reserved-port
        - {number: 15020} # expect: reserved-port
        - {number: 15021} # expect: reserved-port
        - {number: 15090} # expect: reserved-port
        - {number: 41000} # expect: reserved-port
        - {number: 15002}
        - {number: 8080, protocol: http}
        - {number: 8080, protocol: tcp} # expect: duplicate-port
    - {name: c2, image: 'app:1', ports: [{number: 15002}]} # expect: duplicate-port
    - {name: c3, image: 'app:1', port: 9090} # expect: reserved-port

# case: the one port of a serverless workload
kind: workload
name: a1
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', ports: [{number: 80}, {number: 81}]}] # expect: serverless-port
---
kind: workload
name: a2
spec:
  type: serverless
  containers: [{name: c1, image: 'app:1', port: 80}, {name: c2, image: 'app:1', port: 81}] # expect: serverless-port
---
kind: workload
name: a3
spec:
  type: serverless
  containers: [{name: helper, image: 'app:1'}, {name: app, image: 'app:1', port: 80}]

# case: PORT binds only serverless workloads
kind: workload
name: a1
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', port: 80, env: [{name: PORT, value: '81'}]}] # expect: port-variable
---
kind: workload
name: a2
spec:
  type: standard
  containers: [{name: app, image: 'app:1', port: 80, env: [{name: PORT, value: '81'}]}]

# case: replicaDirect
kind: workload
name: a1
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', port: 80}]
  loadBalancer: {replicaDirect: true} # expect: replica-direct
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  loadBalancer: {replicaDirect: false}}}

# case: reserved variables
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: CPLN_ORG, value: x} # expect: reserved-variable
        - {name: K_SERVICE, value: x} # expect: reserved-variable
        - {name: K_CONFIGURATION, value: x} # expect: reserved-variable
        - {name: K_REVISION, value: x} # expect: reserved-variable
        - {name: K_SERVICES, value: x}
        - {name: MY_CPLN_ORG, value: x}

# case: one check for each probe
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', readinessProbe: {exec: {command: [check]}}, livenessProbe: {grpc: {port: 80}}}
    - {name: c2, image: 'app:1', livenessProbe: {httpGet: {path: /, port: 80}}}
    - {name: c3, image: 'app:1', livenessProbe: {httpGet: {port: 80}, tcpSocket: {port: 80}}} # expect: probe-check
    - {name: c4, image: 'app:1', readinessProbe: {exec: {command: [check]}, grpc: {port: 80}}} # expect: probe-check

# case: schedules
{kind: workload, name: a0, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '*/5 0-23/2 1,31 1-12 1-5'}}}
---
{kind: workload, name: a1, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '@hourly'}}} # expect: invalid-schedule
---
{kind: workload, name: a2, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '59 23 ? 12 6'}}} # expect: invalid-schedule
---
{kind: workload, name: a3, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '60 * * * *'}}} # expect: invalid-schedule
---
{kind: workload, name: a4, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '0 0 0 * *'}}} # expect: invalid-schedule
---
{kind: workload, name: a5, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '0 0 * 13 *'}}} # expect: invalid-schedule
---
{kind: workload, name: a6, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '*/60 * * * *'}}} # expect: invalid-schedule
---
{kind: workload, name: a7, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {schedule: '0 0 3 * * *'}}} # expect: invalid-schedule
---
{kind: workload, name: a8, spec: {type: cron, containers: [{name: app, image: 'app:1'}],
  job: {historyLimit: 1}}} # expect: missing-field

# case: what a cron workload does not take
kind: workload
name: api
spec:
  type: cron
  job: {schedule: 0 3 * * *}
  containers:
    - name: app
      image: app:1
      ports: [{number: 8080}] # expect: wrong-workload-type
      readinessProbe: {tcpSocket: {port: 8080}} # expect: dropped-setting
      livenessProbe: {tcpSocket: {port: 8080}} # expect: dropped-setting
  defaultOptions: {autoscaling: {metric: cpu, minScale: 2, maxScale: 4}} # expect: dropped-setting
  localOptions: [{location: //location/aws-us-east-2, suspend: true}]

# case: only a serverless workload's timeout stops at 600, and no tag helps
kind: workload
name: a1
tags: {cpln/timeoutSecondsOverride: 3600}
spec:
  containers: [{name: app, image: 'app:1', port: 80}]
  defaultOptions: {timeoutSeconds: 601} # expect: long-timeout
  localOptions:
    - {location: //location/aws-us-east-2, timeoutSeconds: 601} # expect: long-timeout
    - {location: //location/aws-us-west-2, timeoutSeconds: 3601} # expect: out-of-range
---
{kind: workload, name: a2, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  defaultOptions: {timeoutSeconds: 3600}}}

# case: grace periods
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {terminationGracePeriodSeconds: 0}}}
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {terminationGracePeriodSeconds: 900}}}
---
{kind: workload, name: a3, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {terminationGracePeriodSeconds: 901}}} # expect: long-grace-period
---
{kind: workload, name: a4, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {terminationGracePeriodSeconds: -1}}} # expect: out-of-range

# case: rollouts, and the proxy's id as a group
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {maxSurgeReplicas: '0', maxUnavailableReplicas: 0%}}} # expect: stuck-rollout
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {maxSurgeReplicas: 0, maxUnavailableReplicas: 1}}}
---
{kind: workload, name: a3, gvc: prod, spec: {type: stateful, containers: [{name: app, image: 'app:1'}],
  rolloutOptions: {maxUnavailableReplicas: 25%}}} # expect: dropped-setting
---
{kind: workload, name: a4, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  securityOptions: {filesystemGroupId: 1337}}}

# case: one mistake gives one finding
kind: workload
name: api
spec:
  containers:
    - name: app
      image: '' # expect: missing-image
      port: 80 # expect: conflicting-field
      ports: [{number: 80}]
      memory: 1Ti # expect: invalid-quantity
      volumes:
        - {uri: '', path: /a} # expect: empty-text
        - {uri: 'scratch://b', path: /} # expect: reserved-mount-path
  firewallConfig:
    external:
      outboundAllowCIDR: [''] # expect: empty-text
      outboundAllowHostname: [''] # expect: empty-text
  rolloutOptions: {terminationGracePeriodSeconds: 3601} # expect: out-of-range

# case: a GVC's variables hold the same references
kind: gvc
name: prod
spec:
  env:
    - {name: NODE, value: 'cpln://reference/spec.nodeName'}
    - {name: ZONE, value: 'cpln://reference/spec.zone'} # expect: invalid-uri

# case: what the platform drops from a vm
{kind: volumeset, name: boot, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}
---
kind: workload
name: legacy
spec:
  type: vm
  containers: [{name: guest, cpu: 1}]
  vm: {bootDisk: {source: {oci: {image: 'guest:1'}}, persist: {volumeSet: 'cpln://volumeset/boot'}}}
  defaultOptions: {spot: true} # expect: dropped-setting
  rolloutOptions:
    maxUnavailableReplicas: 0
    maxSurgeReplicas: 0 # expect: dropped-setting
    scalingPolicy: Parallel # expect: dropped-setting
