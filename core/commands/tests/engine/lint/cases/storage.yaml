# case: mount paths
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: app
      image: app:1
      volumes:
        - {uri: 'scratch://a', path: /data}
        - {uri: 'scratch://b', path: /database}
        - {uri: 'scratch://c', path: /data/} # expect: mount-path
        - {uri: 'scratch://d', path: /srv/a/b} # expect: mount-path
        - {uri: 'scratch://e', path: /srv}
        - {uri: 'scratch://f', path: relative} # expect: invalid-format
    - {name: other, image: 'app:1', volumes: [{uri: 'scratch://a', path: /data}]}

# case: reserved mount paths
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', volumes: [{uri: 'scratch://a', path: /dev}]} # expect: reserved-mount-path
    - {name: c2, image: 'app:1', volumes: [{uri: 'scratch://a', path: /dev/log}]} # expect: reserved-mount-path
    - {name: c3, image: 'app:1', volumes: [{uri: 'scratch://a', path: /var}]} # expect: reserved-mount-path
    - {name: c4, image: 'app:1', volumes: [{uri: 'scratch://a', path: /var/log}]} # expect: reserved-mount-path
    - {name: c5, image: 'app:1', volumes: [{uri: 'scratch://a', path: /tmp/}]} # expect: reserved-mount-path
    - {name: c6, image: 'app:1', volumes: [{uri: 'scratch://a', path: /var/log/app}]}

# case: 15 volumes for each container
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: c1, image: 'app:1', volumes: [
      {uri: 'scratch://a', path: /a}, {uri: 'scratch://a', path: /b}, {uri: 'scratch://a', path: /c},
      {uri: 'scratch://a', path: /d}, {uri: 'scratch://a', path: /e}, {uri: 'scratch://a', path: /f},
      {uri: 'scratch://a', path: /g}, {uri: 'scratch://a', path: /h}, {uri: 'scratch://a', path: /i},
      {uri: 'scratch://a', path: /j}, {uri: 'scratch://a', path: /k}, {uri: 'scratch://a', path: /l},
      {uri: 'scratch://a', path: /m}, {uri: 'scratch://a', path: /n}, {uri: 'scratch://a', path: /o}]}
    - {name: c2, image: 'app:1', volumes: [ # expect: invalid-length
      {uri: 'scratch://a', path: /a}, {uri: 'scratch://a', path: /b}, {uri: 'scratch://a', path: /c},
      {uri: 'scratch://a', path: /d}, {uri: 'scratch://a', path: /e}, {uri: 'scratch://a', path: /f},
      {uri: 'scratch://a', path: /g}, {uri: 'scratch://a', path: /h}, {uri: 'scratch://a', path: /i},
      {uri: 'scratch://a', path: /j}, {uri: 'scratch://a', path: /k}, {uri: 'scratch://a', path: /l},
      {uri: 'scratch://a', path: /m}, {uri: 'scratch://a', path: /n}, {uri: 'scratch://a', path: /o},
      {uri: 'scratch://a', path: /p}]}

# case: who can mount which file system
{kind: volumeset, name: xfs, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, fileSystemType: xfs}}
---
{kind: volumeset, name: ext, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, fileSystemType: ext4}}
---
{kind: volumeset, name: all, spec: {initialCapacity: 10, fileSystemType: shared}}
---
kind: workload
name: api
spec:
  type: serverless
  containers:
    - {name: app, image: 'app:1', port: 80, volumes: [{uri: 'cpln://volumeset/all', path: /all},
      {uri: 'cpln://volumeset/xfs', path: /xfs}]} # expect: volume-set-needs-stateful
---
kind: workload
name: backup
spec:
  type: cron
  job: {schedule: 0 3 * * *}
  containers:
    - {name: app, image: 'app:1', volumes: [{uri: 'cpln://volumeset/all', path: /all},
      {uri: 'cpln://volumeset/ext', path: /ext}]} # expect: volume-set-needs-stateful

# case: two containers share a volume set, but a workload of another GVC cannot find it
{kind: volumeset, name: data, gvc: prod, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}
---
{kind: volumeset, name: logs, gvc: staging, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}
---
{kind: workload, name: db, gvc: prod, spec: {type: stateful, containers: [
  {name: c1, image: 'app:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]},
  {name: c2, image: 'app:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]}]}}
---
{kind: workload, name: db, gvc: staging, spec: {type: stateful, containers: [
  {name: c1, image: 'app:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]}]}} # expect: unresolved-link

# case: a bucket without an identity
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1', volumes: [{uri: 's3://assets', path: /s3}]}] # expect: bucket-access
  firewallConfig: {external: {outboundAllowCIDR: [0.0.0.0/0]}}

# case: an identity with access to one cloud of three
{kind: cloudaccount, name: gcp, provider: gcp, data: {projectId: example}}
---
{kind: identity, name: api,
  gcp: {cloudAccountLink: //cloudaccount/gcp, serviceAccount: api@example.gserviceaccount.com}}
---
kind: workload
name: api
spec:
  type: standard
  identityLink: //identity/api
  firewallConfig: {external: {outboundAllowCIDR: [0.0.0.0/0]}}
  containers:
    - {name: c1, image: 'app:1', volumes: [{uri: 'gs://assets', path: /assets}]}
    - {name: c2, image: 'app:1', volumes: [{uri: 's3://assets', path: /assets}]} # expect: bucket-access
    - {name: c3, image: 'app:1', volumes: [{uri: 'azureblob://account/assets', path: /assets}]} # expect: bucket-access

# case: classes and sizes
{kind: volumeset, name: v1, spec: {initialCapacity: 65536, performanceClass: general-purpose-ssd}}
---
{kind: volumeset, name: v2, spec: {initialCapacity: 65537, performanceClass: general-purpose-ssd}} # expect: out-of-range
---
{kind: volumeset, name: v3, spec: {initialCapacity: 9, performanceClass: general-purpose-ssd}} # expect: out-of-range
---
{kind: volumeset, name: v4,
  spec: {initialCapacity: 199, performanceClass: high-throughput-ssd}} # expect: performance-class
---
{kind: volumeset, name: v5, spec: {initialCapacity: 10, performanceClass: shared, fileSystemType: shared}}
---
{kind: volumeset, name: v6, spec: {initialCapacity: 10, performanceClass: shared}} # expect: performance-class
---
{kind: volumeset, name: v7, spec: {initialCapacity: 10, performanceClass: hdd}} # expect: invalid-choice
---
{kind: volumeset, name: v8, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, fileSystemType: zfs}} # expect: invalid-choice

# case: growing volumes
{kind: volumeset, name: v1, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {maxCapacity: 65536, minFreePercentage: 1}}}
---
{kind: volumeset, name: v2, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {minFreePercentage: 100, scalingFactor: 1.1}}}
---
{kind: volumeset, name: v3,
  spec: {initialCapacity: 11, performanceClass: general-purpose-ssd, autoscaling: {maxCapacity: 10}}} # expect: capacity-above-maximum
---
{kind: volumeset, name: v4, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {maxCapacity: 65537}}} # expect: out-of-range
---
{kind: volumeset, name: v5, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {minFreePercentage: 0}}} # expect: out-of-range
---
{kind: volumeset, name: v6, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {minFreePercentage: 101}}} # expect: out-of-range
---
{kind: volumeset, name: v7, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, autoscaling: {scalingFactor: 1.09}}} # expect: out-of-range

# case: snapshots
{kind: volumeset, name: v1, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {schedule: 59 */2 * * *, retentionDuration: 7d}}}
---
{kind: volumeset, name: v2, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {retentionDuration: 1.5h}}}
---
{kind: volumeset, name: v3, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {retentionDuration: 90m}}}
---
{kind: volumeset, name: v4, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {retentionDuration: 2w}}} # expect: invalid-format
---
{kind: volumeset, name: v5, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {schedule: '* 3 * * *'}}} # expect: invalid-schedule
---
{kind: volumeset, name: v6,
  spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {schedule: '0,30 * * * *'}}} # expect: invalid-schedule
---
{kind: volumeset, name: v7,
  spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, snapshots: {schedule: '*/30 * * * *'}}} # expect: invalid-schedule
