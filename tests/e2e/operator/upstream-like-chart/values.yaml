image: cpln-operator:never-pulled
env:
  CONTROLLER_ENABLED: true
  RECONCILE_INTERVAL_SECONDS: 30
  WEBHOOK_PORT: 9443
  TLS_CERT_DIR: /cert
