{{- $metrics := .Values.metrics }}
{{- if ($metrics.serviceMonitor).enabled }}
{{- if not $metrics.service.enabled }}
{{- fail "metrics.serviceMonitor.enabled needs metrics.service.enabled" }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: aileron-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labelsOver" (list . $metrics.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "aileron-operator.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      # A series' `namespace` is that of the objects that it counts, which the pod's must not replace.
      honorLabels: true
      {{- with $metrics.serviceMonitor.interval }}
      interval: {{ . }}
      {{- end }}
{{- end }}
{{- if ($metrics.alerts).enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: aileron-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labelsOver" (list . $metrics.alerts.labels) | nindent 4 }}
spec:
  {{- .Files.Get "alerts.yaml" | trim | nindent 2 }}
{{- end }}
{{- if ($metrics.dashboard).enabled }}
{{- $labels := merge dict ($metrics.dashboard.labels | default dict) (dict "grafana_dashboard" "1") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: aileron-operator-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labelsOver" (list . $labels) | nindent 4 }}
data:
  aileron.json: |
    {{- .Files.Get "dashboard.json" | trim | nindent 4 }}
{{- end }}
