{{- define "postgres.gvc" -}}
{{ required "this chart needs a GVC: pass --gvc" (dig "cpln" "gvc" "" (.Values.global | default dict)) }}
{{- end }}

{{- define "postgres.identity" -}}
{{ printf "//gvc/%s/identity/%s" (include "postgres.gvc" .) .Release.Name | toJson }}
{{- end }}
