{{- if (.Values.podDisruptionBudget).enabled }}
{{- range $shard := prepend (.Values.shards | default list) dict }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: aileron-operator{{ with $shard.name }}-{{ . }}{{ end }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "aileron-operator.pods" (list $ $shard) | nindent 6 }}
{{- end }}
{{- end }}
