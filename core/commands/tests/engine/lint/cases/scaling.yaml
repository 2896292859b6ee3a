# case: the metrics of a serverless workload
kind: workload
name: api
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', port: 80}]
  defaultOptions: {autoscaling: {metric: concurrency, minScale: 0}}
  localOptions:
    - {location: //location/aws-us-east-2, autoscaling: {metric: cpu}}
    - {location: //location/aws-us-west-2, autoscaling: {metric: memory}}
    - {location: //location/aws-eu-central-1, autoscaling: {metric: disabled}}
    - {location: //location/gcp-us-east1, autoscaling: {minScale: 0}}
    - {location: //location/gcp-us-west1, autoscaling: {metric: memory, minScale: 0}} # expect: never-reaches-zero
    - {location: //location/azure-eastus2, autoscaling: {metric: latency}} # expect: unsupported-metric
    - {location: //location/aws-eu-west-2, autoscaling: {metric: keda}} # expect: unsupported-metric
    - {location: //location/aws-sa-east-1,
      autoscaling: {multi: [{metric: cpu, target: 50}]}} # expect: unsupported-metric

# case: the metrics of a stateful workload, and scaling to zero
kind: workload
name: api
spec:
  type: stateful
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {capacityAI: true, autoscaling: {metric: memory}}
  localOptions:
    - {location: //location/aws-us-east-2, autoscaling: {metric: latency}}
    - {location: //location/aws-us-west-2, autoscaling: {metric: disabled}}
    - {location: //location/aws-eu-central-1, autoscaling: {metric: keda, minScale: 0}}
    - {location: //location/gcp-us-east1, autoscaling: {minScale: 0, maxScale: 0}}
    - {location: //location/gcp-us-west1, autoscaling: {minScale: 2, maxScale: 9}}
    - {location: //location/azure-eastus2, autoscaling: {metric: rps, minScale: 0}} # expect: never-reaches-zero
    - {location: //location/aws-eu-west-2, autoscaling: {metric: cpu, minScale: 0}} # expect: scale-to-zero
    - {location: //location/aws-sa-east-1, autoscaling: {metric: concurrency}}

# case: several metrics
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions:
    autoscaling: {multi: [{metric: cpu, target: 100}, {metric: memory, target: 100}, {metric: rps, target: 101}]}
  localOptions:
    - {location: //location/aws-us-east-2,
      autoscaling: {metric: cpu, multi: [{metric: rps}]}} # expect: conflicting-scaling
    - {location: //location/aws-us-west-2,
      autoscaling: {target: 50, multi: [{metric: rps}]}} # expect: conflicting-scaling
    - {location: //location/aws-eu-central-1,
      autoscaling: {multi: [{metric: rps}, {metric: rps}]}} # expect: conflicting-scaling
    - {location: //location/gcp-us-east1, autoscaling: {multi: [{metric: latency}]}} # expect: invalid-choice
    - {location: //location/gcp-us-west1, autoscaling: {multi: [{metric: cpu, target: 101}]}} # expect: target-above-100
    - {location: //location/azure-eastus2, autoscaling: {multi: [{metric: rps}], minScale: 0}} # expect: scale-to-zero

# case: targets and percentiles
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {autoscaling: {metric: latency, target: 20000, metricPercentile: p50}}
  localOptions:
    - {location: //location/aws-us-east-2, autoscaling: {metric: latency, target: 1, metricPercentile: p75}}
    - {location: //location/aws-us-west-2, autoscaling: {metric: latency, metricPercentile: p99}}
    - {location: //location/aws-eu-central-1,
      autoscaling: {metric: latency, metricPercentile: p95}} # expect: invalid-choice
    - {location: //location/gcp-us-east1, autoscaling: {metric: rps, target: 0}} # expect: out-of-range
    - {location: //location/gcp-us-west1, autoscaling: {metric: rps, target: 20001}} # expect: out-of-range
    - {location: //location/azure-eastus2, autoscaling: {metric: memory, target: 100}}
    - {location: //location/aws-eu-west-2, autoscaling: {metric: memory, target: 101}} # expect: target-above-100
    - {location: //location/aws-sa-east-1, autoscaling: {metric: cpu, target: 101}} # expect: target-above-100

# case: scale, delay and concurrency
kind: workload
name: api
spec:
  type: serverless
  containers: [{name: app, image: 'app:1', port: 80}]
  defaultOptions: {autoscaling: {minScale: 5, scaleToZeroDelay: 30, maxConcurrency: 0}}
  localOptions:
    - {location: //location/aws-us-east-2, autoscaling: {scaleToZeroDelay: 3600, maxConcurrency: 30000}}
    - {location: //location/aws-us-west-2, autoscaling: {scaleToZeroDelay: 29}} # expect: out-of-range
    - {location: //location/aws-eu-central-1, autoscaling: {scaleToZeroDelay: 3601}} # expect: out-of-range
    - {location: //location/gcp-us-east1, autoscaling: {maxConcurrency: -1}} # expect: out-of-range
    - {location: //location/gcp-us-west1, autoscaling: {maxConcurrency: 30001}} # expect: out-of-range
    - {location: //location/azure-eastus2, autoscaling: {minScale: 3, maxScale: 2}} # expect: min-above-max-scale

# case: Capacity AI
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {capacityAIUpdateMinutes: 2}
  localOptions:
    - {location: //location/aws-us-east-2, capacityAIUpdateMinutes: 1} # expect: out-of-range
    - {location: //location/aws-us-west-2, capacityAI: true, autoscaling: {metric: cpu}} # expect: capacity-ai-with-cpu
    - {location: //location/aws-eu-central-1,
      capacityAI: true, autoscaling: {multi: [{metric: cpu}]}} # expect: capacity-ai-with-multi
    - {location: //location/gcp-us-east1, capacityAI: true, autoscaling: {maxScale: 3}} # expect: never-scales
    - {location: //location/gcp-us-west1, capacityAI: false, autoscaling: {maxScale: 3}}
    - {location: //location/azure-eastus2, autoscaling: {minScale: 3, maxScale: 3}}
    - {location: //location/aws-eu-west-2, autoscaling: {metric: disabled, maxScale: 3}}

# case: KEDA in one location, in a GVC that says nothing of it, in Kubernetes form
{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: prod}, org: acme, spec: {}}
---
apiVersion: cpln.io/v1
kind: workload
metadata: {name: worker}
org: acme
gvc: prod
spec:
  type: stateful
  containers: [{name: app, image: 'app:1'}]
  localOptions: [{location: //location/aws-us-east-2, autoscaling: {metric: keda}}] # expect: keda-not-set-up

# case: the secrets of KEDA's triggers
{kind: secret, name: queue, type: opaque, data: {payload: example}}
---
{kind: gvc, name: prod, spec: {keda: {enabled: true, secrets: [//secret/queue]}}}
---
kind: workload
name: worker
gvc: prod
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions:
    autoscaling:
      metric: keda
      keda:
        triggers:
          - {type: redis, metadata: {listName: a}, authenticationRef: {name: queue}}
          - {type: redis, metadata: {listName: b}, authenticationRef: {name: other}} # expect: keda-not-set-up, unresolved-link

# case: a location gets the platform's defaults, and not the default options
kind: workload
name: api
spec:
  type: standard
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {capacityAI: false, autoscaling: {metric: rps, maxScale: 9}}
  localOptions:
    - {location: //location/aws-us-east-2, autoscaling: {metric: rps, minScale: 6}} # expect: min-above-max-scale
    - {location: //location/aws-us-west-2, autoscaling: {maxScale: 9}} # expect: never-scales

# case: requests wake a workload on Kata
kind: workload
name: api
tags: {cpln/kata: 'true'}
spec:
  type: stateful
  containers: [{name: app, image: 'app:1'}]
  defaultOptions: {autoscaling: {minScale: 0, target: 101}}
