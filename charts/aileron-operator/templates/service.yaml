{{- if .Values.metrics.service.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: aileron-operator-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
  {{- with .Values.metrics.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    {{- include "aileron-operator.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- end }}
