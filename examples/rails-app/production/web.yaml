# An overlay holds only what differs. Containers are matched by name.
kind: workload
name: web
spec:
  containers:
    - name: web
      cpu: 500m
      memory: 1Gi
  defaultOptions:
    autoscaling:
      minScale: 2
      maxScale: 5
