# Model-written. A database with its credentials and storage, and a nightly backup to a bucket.
kind: secret
name: orders-db
description: Credentials of the orders database
type: dictionary
data:
  username: orders
  password: only-an-example
  port: 5432
---
kind: secret
name: orders-db-start
type: opaque
data:
  encoding: plain
  payload: |
    #!/bin/sh
    set -eu
    echo "starting ${HOSTNAME} at $(date +%s)"
    exec docker-entrypoint.sh postgres -c 'max_connections=200'
---
kind: cloudaccount
name: backups
provider: aws
data:
  roleArn: arn:aws:iam::123456789012:role/cpln-backups
---
kind: identity
name: orders-db
gvc: test-gvc
aws:
  cloudAccountLink: //cloudaccount/backups
  policyRefs: [cpln-connector, write-backups]
---
kind: policy
name: orders-db-secrets
targetKind: secret
targetLinks:
  - //secret/orders-db-start
  - /org/test-org/secret/orders-db
bindings:
  - permissions: [view, reveal]
    principalLinks: [//gvc/test-gvc/identity/orders-db]
---
kind: volumeset
name: orders-data
spec:
  initialCapacity: 20
  performanceClass: general-purpose-ssd
  fileSystemType: xfs
  snapshots:
    retentionDuration: 7d
---
kind: workload
name: orders-db
tags:
  team: orders
spec:
  type: stateful
  identityLink: //identity/orders-db
  containers:
    - name: postgres
      image: postgres:18
      cpu: 500m
      memory: 1Gi
      command: /bin/sh
      args: [/scripts/start.sh]
      ports:
        - {number: 5432, protocol: tcp}
      env:
        - {name: POSTGRES_USER, value: "cpln://secret/orders-db.username"}
        - {name: POSTGRES_PASSWORD, value: "cpln://secret/orders-db.password"}
        - {name: PGPORT, value: 5432}
      readinessProbe:
        exec:
          command: [pg_isready, --quiet]
        periodSeconds: 5
      volumes:
        - {path: /var/lib/postgresql, uri: "cpln://volumeset/orders-data"}
        - {path: /scripts/start.sh, uri: "cpln://secret/orders-db-start.payload"}
  defaultOptions:
    capacityAI: false
    autoscaling: {metric: disabled, minScale: 1, maxScale: 1}
  firewallConfig:
    internal:
      inboundAllowType: workload-list
      inboundAllowWorkload: [//gvc/test-gvc/workload/orders-backup]
---
kind: workload
name: orders-backup
spec:
  type: cron
  identityLink: //identity/orders-db
  job:
    schedule: 30 2 * * *
    activeDeadlineSeconds: 3600
  containers:
    - name: backup
      image: //image/backup:1.10
      args: [--bucket, orders-backups, --keep, "14"]
      env:
        - {name: PGPASSWORD, value: "cpln://secret/orders-db.password"}
        - {name: PGHOST, value: orders-db.test-gvc.cpln.local}
  firewallConfig:
    external:
      outboundAllowHostname: [backups.example.com]
