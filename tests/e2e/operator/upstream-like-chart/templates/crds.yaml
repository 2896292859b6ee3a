{{- /* No resource policy, so uninstalling deletes these, and every object of their kinds. */}}
{{- range $kind := list "agent" "deployment" "gvc" "secret" "workload" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $kind }}s.cpln.io
spec:
  group: cpln.io
  scope: Namespaced
  names: {kind: {{ $kind }}, plural: {{ $kind }}s}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
{{- end }}
