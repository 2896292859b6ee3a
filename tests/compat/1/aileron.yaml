version: 1
org: frozen-org
gvc: frozen-gvc
lint:
  rules: {security: warning, open-firewall: off}
  external: [//secret/registry]
  quotas: {workload: 100}
policy: [policy.yaml]
argocd:
  release-name: frozen
  values-files: [production.yaml]
  set: {image: "app:1"}
