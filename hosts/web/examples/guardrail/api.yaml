# The guardrail in the other file objects to this image. Give it a version.
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: api
      image: ghcr.io/example/api:latest
      ports:
        - {number: 8080, protocol: http}
  firewallConfig:
    internal:
      inboundAllowType: same-gvc
