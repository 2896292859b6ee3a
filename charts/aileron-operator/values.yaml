# The whole image reference. Empty means aileron-operator:<appVersion>. No image is published: build the Dockerfile,
# and push the result to where your cluster can pull it.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The operator's variables, as a map; docs/operator.md lists them. cpln-operator's WEBHOOK_PORT and TLS_* are accepted
# and have no effect.
env: {}
#  RECONCILE_INTERVAL_SECONDS: 30
#  MANAGE_KINDS: gvc,workload,secret
#  AILERON_CLUSTER_ID: production    # a cluster that is rebuilt with the same ID owns the same resources

# Variables in the form that a container takes, for valueFrom. One here replaces its namesake in `env`.
extraEnv: []

crds:
  # Install and upgrade the CRDs with the release. Neither uninstalling nor turning this off deletes them.
  install: true

# Levels of lint rules or groups, such as `reserved-port: "off"`: error, warning or off. An error refuses an object at
# admission, and stalls one that is there already.
rules: {}

webhook:
  # Refuse objects that have lint errors, or that a guardrail denies, when they are applied.
  enabled: true
  # The pod's port, which the API server must be able to reach. Metrics have 8080, and probes 8081.
  port: 9443
  # What happens to a write while no replica answers. Ignore lets it in, and reconciling checks it later.
  failurePolicy: Ignore
  timeoutSeconds: 5
  certManager:
    # Have cert-manager issue the certificate. Otherwise the operator makes and renews its own.
    enabled: false

plugins:
  # A kubernetes.io/dockerconfigjson Secret in the release's namespace, for Plugins with an `oci` source.
  pullSecret: ""
  # A volume, without its name, that holds the files of Plugins with a `path` source.
  volume: {}
  #  persistentVolumeClaim: {claimName: plugins}

# docs/platform.md covers the values from here to `shards`.
# With namespaced, a namespace gets only what a ProviderConfig grants it. The default is cluster: a custom
# resource may use any org's token, and a labelled Secret that of an org to which its namespace is admitted.
tenancy: null

rbac:
  # In namespaced tenancy, add our kinds to the built-in roles view, edit and admin.
  aggregate: true

credentials:
  # A volume, without its name, that holds the files of ProviderConfigs with `credentials.file`.
  volume: {}

# For objects whose annotations, and whose namespace's, do not say.
defaults: {}
#  management: full
#  drift: correct
#  adopt: true
#  intervalSeconds: 30

# Hold remote deletes past so many in a time, such as 20/10m, until someone releases them.
deleteLimit: null

# Where Releases may get charts: catalog, configMap, or an address and all below it.
chartSources: [catalog, configMap]

blueprints:
  # The API groups in which Blueprints may define kinds. With any, the operator's role may write every CRD.
  groups: []

# Further Deployments, each for the namespaces that it is the first to match.
shards: []
#  - {name: eu, namespaces: [eu-*], labels: {tier: production}}

# One replica holds the Lease and works; the others stand by.
replicas: 1

podDisruptionBudget:
  # Let a drain evict only one pod of each Deployment at a time. It matters with two replicas or more.
  enabled: false

resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 512Mi

# docs/monitoring.md covers these. Each `labels` is for Prometheus or Grafana to select the object by.
metrics:
  # One Service for each Deployment.
  service:
    enabled: true
    annotations: {}
  # This and `alerts` need prometheus-operator's CRDs.
  serviceMonitor:
    enabled: false
    labels: {}
    # Such as 30s. Empty means Prometheus's own.
    interval: ""
  # A PrometheusRule with the rules in alerts.yaml.
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap with dashboard.json, labelled for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {}

podAnnotations: {}
# The chart's own labels cannot be replaced.
podLabels: {}

# With these two, the pod meets the restricted Pod Security Standard. Set a key to null to leave it to the cluster.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
priorityClassName: ""
