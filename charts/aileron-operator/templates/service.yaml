{{- if .Values.metrics.service.enabled }}
{{- /* One for each Deployment, so that each is a job of its own in Prometheus. AileronNoLeader relies on that. */}}
{{- range $shard := prepend (.Values.shards | default list) dict }}
---
apiVersion: v1
kind: Service
metadata:
  name: aileron-operator{{ with $shard.name }}-{{ . }}{{ end }}-metrics
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" $ | nindent 4 }}
    app.kubernetes.io/component: metrics
  {{- with $.Values.metrics.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "aileron-operator.pods" (list $ $shard) | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- end }}
{{- end }}
