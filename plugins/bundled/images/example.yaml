apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: images}
spec:
  source: {builtin: images}
  match: {kinds: [workload]}
  params:
    mirrors:
      docker.io: mirror.example.com/hub
      redis: mirror.example.com/redis
      ghcr.io/acme: mirror.example.com/acme
      ghcr.io: mirror.example.com/github
    tags:
      postgres: "18.1"
      //image/web: v42
      registry.example.com:5000/tool: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
