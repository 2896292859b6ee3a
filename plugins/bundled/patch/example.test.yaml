apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [example.yaml]
  cases:
    - name: lays production over the manifest
      context: {gvc: prod}
      input: &web
        kind: workload
        name: web
        spec:
          containers: [{name: main, image: "web:1", cpu: 50m, env: []}]
          defaultOptions: {debug: true, autoscaling: {maxScale: 9}}
      output:
        kind: workload
        name: web
        spec:
          containers: [{name: main, image: "web:1", cpu: 500m, memory: 1Gi, env: [{name: STAGE, value: production}]}]
          defaultOptions: {autoscaling: {minScale: 3, maxScale: 9}}
    - name: leaves staging alone
      context: {gvc: staging}
      input: *web
      output: *web
    - name: fails when its container is renamed
      input: {kind: workload, name: web, gvc: prod, spec: {containers: [{name: app, image: "web:1"}]}}
      findings:
        - {rule: plugin/web-in-production, message: there is no container `main`}
    - name: fails when a path leads nowhere
      input: {kind: workload, name: web, gvc: prod, spec: {containers: [{name: main, image: "web:1"}]}}
      findings:
        - {rule: plugin/web-in-production, message: "json[1], at /spec/containers/0/env/-"}
