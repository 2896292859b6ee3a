kind: workload
name: worker
spec:
  type: standard
  identityLink: //identity/app
  containers:
    - name: worker
      image: ${{ vars.image }}
      args: [bin/jobs]
      cpu: 250m
      memory: 512Mi
      inheritEnv: true
  defaultOptions:
    capacityAI: false
    autoscaling:
      metric: disabled
      minScale: 1
      maxScale: 1
