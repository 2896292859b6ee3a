apiVersion: cpln.io/v1
kind: workload
metadata:
  name: web
  annotations:
    cpln.io/name-replacement: site
    helm.sh/resource-policy: keep
    aileron.cpln.io/take-over: "true"
    aileron.cpln.io/lint-ignore: unpinned-image
    aileron.cpln.io/management: create-only
    aileron.cpln.io/drift: report
    aileron.cpln.io/adopt: "false"
    aileron.cpln.io/interval: 5m
    aileron.cpln.io/reconcile-now: "1"
    aileron.cpln.io/release-delete: "true"
    aileron.cpln.io/export: url=status.endpoint
    aileron.cpln.io/export-to: configmap/address
spec:
  containers: [{name: main, image: "web:latest", ports: [{number: 80}]}]
