apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [example.yaml]
  cases:
    - name: adds the sidecar, and gives the variable to the others
      input: {kind: workload, name: web, spec: {type: standard, containers: [{name: main, image: "web:1"}]}}
      output:
        kind: workload
        name: web
        spec:
          type: standard
          containers:
            - name: main
              image: web:1
              env: [{name: OTEL_EXPORTER_OTLP_ENDPOINT, value: "http://localhost:4317"}]
            - &collector {name: collector, image: "otel/opentelemetry-collector:0.120.0", cpu: 50m, memory: 128Mi}
    - name: keeps a container's own variable, but not a stand-in for the sidecar
      input:
        kind: workload
        name: web
        spec:
          type: standard
          containers:
            - &main {name: main, image: "web:1", env: [{name: OTEL_EXPORTER_OTLP_ENDPOINT, value: elsewhere}]}
            - {name: collector, image: "busybox:1"}
      output: {kind: workload, name: web, spec: {type: standard, containers: [*main, *collector]}}
