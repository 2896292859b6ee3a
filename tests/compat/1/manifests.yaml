kind: secret
name: login
type: dictionary
data: {password: frozen}
---
kind: volumeset
name: data
tags: {cpln.io/resource-policy: keep}
spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}
---
kind: workload
name: web
tags: {aileron.cpln.io/ignore-fields: "spec.containers[*].image"}
spec:
  containers: [{name: main, image: "web:latest", ports: [{number: 80}]}]
