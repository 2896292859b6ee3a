{{- define "postgres.gvc" -}}
{{ required "this chart needs a GVC: pass --gvc" (dig "cpln" "gvc" "" (.Values.global | default dict)) }}
{{- end }}

{{/* Secrets and policies are in no GVC, so their names must tell staging's from production's. */}}
{{- define "postgres.prefix" -}}
{{ include "postgres.gvc" . }}-{{ .Release.Name }}
{{- end }}

{{- define "postgres.team" -}}
{{ or .Values.team .Release.Name | toJson }}
{{- end }}

{{- define "postgres.identity" -}}
{{ printf "//gvc/%s/identity/%s" (include "postgres.gvc" .) .Release.Name | toJson }}
{{- end }}
