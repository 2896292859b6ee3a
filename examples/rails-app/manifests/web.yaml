kind: workload
name: web
spec:
  type: standard
  identityLink: //identity/app
  containers:
    - name: web
      image: ${{ vars.image }}
      args: [bin/rails, server, --binding, 0.0.0.0]
      cpu: 250m
      memory: 512Mi
      inheritEnv: true
      ports:
        - number: 3000
          protocol: http
      readinessProbe:
        httpGet:
          path: /up
          port: 3000
  defaultOptions:
    capacityAI: false
    autoscaling:
      metric: cpu
      target: 80
      minScale: 1
      maxScale: 2
  firewallConfig:
    external:
      inboundAllowCIDR:
        - 0.0.0.0/0
