# case: jobs in three locations
{kind: gvc, name: prod, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1, //location/azure-eastus2]}}}
---
kind: workload
name: all
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'} # expect: job-in-every-location
---
kind: workload
name: two
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'} # expect: job-in-every-location
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}]
---
kind: workload
name: one
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'}
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}, {location: //location/gcp-us-east1, suspend: true}]
---
kind: workload
name: chosen
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'}
  defaultOptions: {suspend: true}
  localOptions: [{location: //location/aws-eu-west-1, suspend: false}]
---
kind: workload
name: manual
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'}
  defaultOptions: {suspend: true}

# case: jobs in one location, or in a GVC that is not at hand
{kind: gvc, name: prod, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1]}}}
---
kind: workload
name: one
gvc: prod
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'}
---
kind: workload
name: unknown
gvc: other
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'}
---
kind: workload
name: two
gvc: other
spec:
  type: cron
  containers: [{name: app, image: 'app:1'}]
  job: {schedule: '5 4 * * *'} # expect: job-in-every-location
  localOptions: [{location: //location/aws-eu-west-1}, {location: //location/gcp-us-east1}]

# case: suspended locations
{kind: gvc, name: prod, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1]}}}
---
{kind: gvc, name: small, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1]}}}
---
kind: workload
name: half
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}] # expect: suspended-location
---
kind: workload
name: unknown
gvc: other
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}] # expect: suspended-location
---
kind: workload
name: whole
gvc: small
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}]
---
kind: workload
name: stopped
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {suspend: true}
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}]
---
kind: workload
name: portless
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  localOptions: [{location: //location/aws-eu-west-1, suspend: true}]
---
kind: workload
name: parked
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  localOptions: [{location: //location/aws-eu-west-1, autoscaling: {minScale: 0, maxScale: 0}}]

# case: settings that a location loses
kind: workload
name: scaled
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {autoscaling: {metric: rps, target: 40, minScale: 2, maxScale: 4}}
  localOptions:
    - {location: //location/aws-eu-west-1, debug: true} # expect: partial-local-options
    - {location: //location/gcp-us-east1, autoscaling: {metric: rps, minScale: 1, maxScale: 3}} # expect: partial-local-options
    - {location: //location/azure-eastus2, autoscaling: {metric: latency, minScale: 1, maxScale: 3}}
    - {location: //location/aws-us-west-1, autoscaling: {minScale: 2, maxScale: 2}}
    - {location: //location/aws-us-west-2, autoscaling: {minScale: 0, maxScale: 0}}
---
kind: workload
name: sized
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {capacityAI: false}
  localOptions:
    - {location: //location/aws-eu-west-1} # expect: partial-local-options
    - {location: //location/gcp-us-east1, autoscaling: {metric: cpu}}
---
kind: workload
name: zoned
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {multiZone: {enabled: true}}
  localOptions: [{location: //location/aws-eu-west-1}] # expect: partial-local-options
---
kind: workload
name: woken
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {suspend: true}
  localOptions: [{location: //location/aws-eu-west-1}] # expect: partial-local-options
---
kind: workload
name: usual
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {timeoutSeconds: 5, capacityAI: false, spot: false, autoscaling: {metric: cpu, minScale: 1}}
  localOptions: [{location: //location/aws-eu-west-1, debug: true}]

# case: volumes and replicas
{kind: volumeset, name: v1, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v2, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v3, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v4, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v5, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: all, gvc: prod, spec: {initialCapacity: 10, fileSystemType: shared}}
---
kind: workload
name: range
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v1', path: /data}]}] # expect: split-volume
  defaultOptions: {autoscaling: {metric: cpu, maxScale: 2}}
---
kind: workload
name: open-ended
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v2', path: /data}]}] # expect: split-volume
  defaultOptions: {autoscaling: {minScale: 1}}
---
kind: workload
name: fixed
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v3', path: /data}]}]
  defaultOptions: {autoscaling: {minScale: 3, maxScale: 3}}
---
kind: workload
name: unscaled
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v4', path: /data}]}]
  defaultOptions: {autoscaling: {metric: disabled, maxScale: 3}}
---
kind: workload
name: cluster
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v5', path: /data}]}]
  defaultOptions: {autoscaling: {metric: cpu, maxScale: 3}}
  loadBalancer: {replicaDirect: true}
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: sharing
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/all', path: /data}]}]
  defaultOptions: {autoscaling: {metric: cpu, maxScale: 3}}

# case: volumes and locations
{kind: gvc, name: prod, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1]}}}
---
{kind: volumeset, name: v1, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v2, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: all, gvc: prod, spec: {initialCapacity: 10, fileSystemType: shared}}
---
kind: workload
name: disk
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v1', path: /data}]}] # expect: split-volume
---
kind: workload
name: sharing
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/all', path: /data}]}] # expect: split-volume
---
kind: workload
name: confined
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v2', path: /data}]}]
  localOptions: [{location: //location/aws-eu-west-1, autoscaling: {minScale: 0, maxScale: 0}}]

# case: owners of volumes
{kind: volumeset, name: v1, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: v2, gvc: prod, spec: {initialCapacity: 10}}
---
{kind: volumeset, name: all, gvc: prod, spec: {initialCapacity: 10, fileSystemType: shared}}
---
kind: workload
name: user
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v1', path: /data}]}]
  securityOptions: {runAsUser: 500} # expect: unwritable-volume
---
kind: workload
name: group
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/v2', path: /data}]}]
  securityOptions: {runAsUser: 500, filesystemGroupId: 20}
---
kind: workload
name: sharing
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/all', path: /data}]}]
  securityOptions: {runAsUser: 500}

# case: references in secrets
kind: secret
name: files
type: dictionary
data:
  whole: cpln://secret/db.password # expect: reference-in-secret
  inside: "[db]\npass = cpln://secret/db.password" # expect: reference-in-secret
  comment: "  # PASS comes from cpln://secret/db\npass = ${PASS}"
  other: cpln://volumeset/data

# case: references in values and arguments
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'user=cpln://secret/db.user'} # expect: reference-in-text
        - {name: B, value: 'user=$(USER)'}
      args:
        - --key=cpln://secret/db.key # expect: reference-in-text
        - cpln://secret/db.key # expect: reference-in-text
        - --key=$(KEY)
---
{kind: secret, name: db, type: opaque, data: {payload: made-up}}
---
kind: gvc
name: prod
spec:
  env:
    - {name: A, value: 'cpln://secret/db.payload'}
    - {name: B, value: 'cpln://secret/db'}
    - {name: C, value: 'cpln://secret/db.payload@db/shop'} # expect: reference-in-text

# case: bare names as hosts
kind: workload
name: cache
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: queue
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: store
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: far
gvc: other
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'redis://user:$(PASS)@cache/0'} # expect: short-host
        - {name: B, value: 'first:7000,queue:7000'} # expect: short-host
        - {name: STORE_HOST, value: 'store'} # expect: short-host
---
kind: workload
name: web
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: IMAGE, value: 'cache:7'}
        - {name: DRIVER, value: 'queue'}
        - {name: BUCKET, value: 's3://store/web'}
        - {name: LOGIN, value: 'db://cache:$(PASS)@localhost/queue'}
        - {name: PREFIXED, value: 'http://$(STAGE)cache'}
        - {name: OTHER_GVC, value: 'http://far:7000'}
        - {name: OWN_HOSTNAME, value: 'web'}

# case: internal hosts
kind: workload
name: ledger
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
  loadBalancer: {replicaDirect: true}
---
kind: workload
name: loose
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'ledger.prod.cpln.local:7000'}
        - {name: B, value: 'legder.prod.cpln.local'} # expect: unresolved-host
        - {name: C, value: 'legder.prod.cpln.local:7000'}
        - {name: D, value: 'tcp://ledger.GVC.cpln.local'} # expect: unresolved-host
        - {name: E, value: 'ledger.cpln.local'} # expect: unresolved-host
        - {name: F, value: 'replica-0.ledger.aws-eu-west-1.prod.cpln.local'}
        - {name: G, value: 'replica-0.leger.aws-eu-west-1.prod.cpln.local'} # expect: unresolved-host
        - {name: H, value: '$(STAGE)x.prod.cpln.local'}
        - {name: I, value: 'ledger.$(CPLN_GVC).cpln.local'}
        - {name: NO_PROXY, value: '.cpln.local,*.prod.cpln.local,.prod.cpln.local'}
        - {name: J, value: 'loose.any.cpln.local'}

# case: addresses that nothing answers
{kind: gvc, name: prod, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1]}}}
---
kind: workload
name: store
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: page
gvc: prod
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
---
kind: workload
name: single
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-org}}
  localOptions: [{location: //location/aws-eu-west-1, autoscaling: {minScale: 0, maxScale: 0}}]
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'store.prod.cpln.local:7000'}
        - {name: B, value: 'store.prod.cpln.local:7001'} # expect: unserved-call
        - {name: C, value: 'replica-1.store.gcp-us-east1.prod.cpln.local'} # expect: unserved-call
        - {name: D, value: 'http://page.prod.cpln.local:80'}
        - {name: E, value: 'single.prod.cpln.local'} # expect: unserved-call
---
kind: workload
name: beside
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'single.prod.cpln.local'}
  localOptions: [{location: //location/aws-eu-west-1, autoscaling: {minScale: 0, maxScale: 0}}]

# case: replicas and the internal firewall
{kind: gvc, name: wide, spec: {staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1]}}}
---
kind: workload
name: closed
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {metric: disabled, minScale: 2}}
  loadBalancer: {replicaDirect: true} # expect: blocked-peers
---
kind: workload
name: unlisted
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {metric: disabled, minScale: 2}}
  loadBalancer: {replicaDirect: true}
  firewallConfig:
    internal:
      inboundAllowType: workload-list # expect: blocked-peers
      inboundAllowWorkload: [//gvc/prod/workload/closed]
---
kind: workload
name: listed
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {metric: disabled, minScale: 2}}
  loadBalancer: {replicaDirect: true}
  firewallConfig: {internal: {inboundAllowType: workload-list, inboundAllowWorkload: [//gvc/prod/workload/listed]}}
---
kind: workload
name: alone
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {maxScale: 1}}
  loadBalancer: {replicaDirect: true}
---
kind: workload
name: spread
gvc: wide
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {maxScale: 1}}
  loadBalancer: {replicaDirect: true} # expect: blocked-peers
---
kind: workload
name: apart
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {metric: disabled, minScale: 2}}
---
kind: workload
name: looping
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: SELF, value: 'looping.prod.cpln.local'} # expect: blocked-peers

# case: direct load balancers
kind: workload
name: both
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}, {number: 7000, protocol: tcp}]}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 7000, protocol: TCP}]}} # expect: direct-takes-endpoint
---
kind: workload
name: raw
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}]}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 7000, protocol: TCP}]}}
---
kind: workload
name: forwarded
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}, {number: 7000, protocol: tcp}]}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 80, containerPort: 8080, protocol: TCP}]}}
---
kind: workload
name: scraped
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}, {number: 7000, protocol: tcp}], metrics: {port: 8080}}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 7000, protocol: TCP}]}}
---
kind: workload
name: routed
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}, {number: 7000, protocol: tcp}]}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 7000, protocol: TCP}]}}
---
{kind: domain, name: example.com, spec: {ports: [{routes: [{workloadLink: //gvc/prod/workload/routed, port: 8080}]}]}}

# case: the first port
kind: workload
name: public
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 9464}, {number: 8080}], metrics: {port: 9464}}] # expect: metrics-port-first
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
---
kind: workload
name: private
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 9464}, {number: 8080}], metrics: {port: 9464}}]
---
kind: workload
name: second
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 9464}, {number: 8080}], metrics: {port: 8080}}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
---
kind: workload
name: only
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 9464}, {number: 7000, protocol: tcp}], metrics: {port: 9464}}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
---
kind: workload
name: web
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 8080}, {number: 8081}], metrics: {port: 8080}}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
---
kind: workload
name: sidecar
gvc: prod
spec:
  type: standard
  containers:
    - {name: exporter, image: 'exporter:1', ports: [{number: 9113}], metrics: {port: 9113}} # expect: metrics-port-first
    - {name: app, image: 'app:1', port: 8080}
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}

# case: gRPC ports
kind: workload
name: probed
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}], livenessProbe: {grpc: {port: 7000}}}] # expect: grpc-as-tcp
---
kind: workload
name: plain
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}], livenessProbe: {tcpSocket: {port: 7000}}}]
---
kind: workload
name: direct
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1', ports: [{number: 7000, protocol: tcp}], livenessProbe: {grpc: {port: 7000}}}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer: {direct: {enabled: true, ports: [{externalPort: 7000, protocol: TCP}]}}

# case: outside hosts
kind: workload
name: closed
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'https://pay.example.com'} # expect: no-outbound-access
        - {name: B, value: 'amqp://app@203.0.113.9'} # expect: no-outbound-access
        - {name: C, value: 'http://127.0.0.1:9000'}
        - {name: D, value: 'http://api.cpln.io'}
        - {name: E, value: 'ann@example.com'}
        - {name: F, value: 's3://files.example.com'}
---
kind: workload
name: open
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'https://pay.example.com'}
  firewallConfig: {external: {outboundAllowCIDR: [0.0.0.0/0]}}

# case: the platform's variables
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: '$(CPLN_ORG_ALIAS)'} # expect: hand-built-host
        - {name: B, value: 'https://web-$(CPLN_GVC_ALIAS).cpln.app'} # expect: hand-built-host
        - {name: C, value: 'https://$(CPLN_GLOBAL_ENDPOINT)/login'} # expect: hand-built-host
        - {name: D, value: '$(CPLN_WORKLOAD).prod.cpln.local'} # expect: hand-built-host
        - {name: E, value: '$(CPLN_GLOBAL_ENDPOINT)/login'}
        - {name: F, value: '$(CPLN_WORKLOAD)'}
        - {name: G, value: 'web-0a1b2c.cpln.app'}
        - {name: H, value: '$(CPLN_GVC_ALIAS)'}
      args:
        - 'serve --org ${CPLN_ORG_ALIAS}' # expect: hand-built-host
        - '# there is no $CPLN_ORG_ALIAS'

# case: replicas
kind: workload
name: five
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {autoscaling: {metric: rps, maxScale: 5}}
---
kind: workload
name: six
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {autoscaling: {metric: rps, maxScale: 6}} # expect: replica-quota
---
kind: workload
name: local
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  localOptions: [{location: //location/aws-eu-west-1, autoscaling: {metric: rps, maxScale: 6}}] # expect: replica-quota

# case: queries
{kind: policy, name: p1, targetKind: workload, targetQuery: {spec: {match: all, terms: []}}} # expect: empty-query
---
{kind: policy, name: p2, targetKind: secret, targetQuery: {kind: secret}} # expect: empty-query
---
{kind: policy, name: p3, targetKind: secret, targetQuery: {spec: {terms: [{tag: team, value: shop}]}}}
---
{kind: policy, name: p4, targetKind: secret, target: all, targetQuery: {}}
---
{kind: group, name: g1, memberQuery: {spec: {terms: []}}} # expect: empty-query
---
{kind: group, name: g2, memberQuery: {spec: {terms: [{tag: team, value: shop}]}}}
---
{kind: group, name: g3}

# case: Google Cloud bindings
{kind: cloudaccount, name: google, provider: gcp, data: {projectId: shop-123456}}
---
kind: identity
name: signer
gvc: prod
gcp:
  cloudAccountLink: //cloudaccount/google
  bindings:
    - {resource: //cloudkms.googleapis.com/projects/shop/locations/global, roles: [roles/viewer]} # expect: unsupported-binding
    - {resource: //storage.googleapis.com/projects/_/buckets/files, roles: [roles/viewer]}
