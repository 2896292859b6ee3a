apiVersion: aileron.cpln.io/v1alpha1
kind: Plugin
metadata: {name: telemetry}
spec:
  source: {builtin: inject}
  match: {kinds: [workload]}
  params:
    containers:
      - {name: collector, image: "otel/opentelemetry-collector:0.120.0", cpu: 50m, memory: 128Mi}
    env:
      OTEL_EXPORTER_OTLP_ENDPOINT: http://localhost:4317
