{{/*
Object names are fixed, not derived from the release. Two releases would reconcile the same objects, so Helm should
refuse the second.
*/}}

{{- define "aileron-operator.selector" -}}
app.kubernetes.io/name: aileron-operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "aileron-operator.labels" -}}
{{ include "aileron-operator.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{/* The selector of one Deployment's pods. It takes a list: the root, and the shard (empty for the main one). */}}
{{- define "aileron-operator.pods" -}}
{{- $selector := include "aileron-operator.selector" (first .) | fromYaml }}
{{- with (last .).name }}
{{- $selector = merge (dict "app.kubernetes.io/name" "aileron-operator-shard" "aileron.cpln.io/shard" .) $selector }}
{{- end }}
{{- toYaml $selector }}
{{- end }}

{{/* The chart's labels over some more. It takes a list: the root, and those. */}}
{{- define "aileron-operator.labelsOver" -}}
{{ merge (include "aileron-operator.labels" (first .) | fromYaml) (last . | default dict) | toYaml }}
{{- end }}

{{/* The tenancy that the operator will see: the flag wins over `extraEnv`, and that over `env`. */}}
{{- define "aileron-operator.tenancy" -}}
{{- $variable := (.Values.env).AILERON_TENANCY }}
{{- range .Values.extraEnv }}
{{- if eq .name "AILERON_TENANCY" }}{{ $variable = .value }}{{ end }}
{{- end }}
{{- .Values.tenancy | default $variable | default "cluster" }}
{{- end }}

{{- define "aileron-operator.image" -}}
{{ .Values.image | default (printf "aileron-operator:%s" .Chart.AppVersion) }}
{{- end }}

{{/* Who makes the webhook's certificate: operator or cert-manager. Empty if there is no webhook. */}}
{{- define "aileron-operator.webhook" -}}
{{- with .Values.webhook }}
{{- if .enabled }}{{ ternary "cert-manager" "operator" (dig "certManager" "enabled" false .) }}{{ end }}
{{- end }}
{{- end }}

{{/* In CEL: whether an update changes the field at this path. */}}
{{- define "aileron-operator.differs" -}}
(has(object.{{ . }}) != has(oldObject.{{ . }}) || has(object.{{ . }}) && object.{{ . }} != oldObject.{{ . }})
{{- end }}

{{/* The plurals of the kinds that users write, as JSON. `make generate` writes the list. */}}
{{- define "aileron-operator.managed" -}}
{{ list
  "agents" "auditcontexts" "certificategenerators" "cloudaccounts" "domains" "groups" "gvcs" "identities" "ipsets"
  "locations" "mk8sclusters" "orgs" "policies" "serviceaccounts" "volumesets" "workloads"
| toJson }}
{{- end }}

{{/* The container's variables: the pod's identity, then `env` over the chart's folders, then `extraEnv`. */}}
{{- define "aileron-operator.env" -}}
- name: POD_NAME
  valueFrom:
    fieldRef:
      fieldPath: metadata.name
- name: POD_NAMESPACE
  valueFrom:
    fieldRef:
      fieldPath: metadata.namespace
{{- $replaced := list }}
{{- range .Values.extraEnv }}
{{- $replaced = append $replaced .name }}
{{- end }}
{{- $folders := dict "AILERON_CACHE" "/cache" }}
{{- if (.Values.plugins).pullSecret }}
{{- $_ := set $folders "DOCKER_CONFIG" "/docker" }}
{{- end }}
{{- range $name, $value := merge (deepCopy (.Values.env | default dict)) $folders }}
{{- if not (or (kindIs "invalid" $value) (has $name $replaced)) }}
- name: {{ toJson $name }}
  {{- /* Helm reads numbers as floats, which `quote` alone would print as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | toJson }}
{{- end }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The flags for what many teams share, as JSON. Only those that are set are passed, so that `env` can set the rest. */}}
{{- define "aileron-operator.platform" -}}
{{- $defaults := .Values.defaults | default dict }}
{{- $flags := dict
  "tenancy" .Values.tenancy "delete-limit" .Values.deleteLimit "management" $defaults.management
  "drift" $defaults.drift "adopt" $defaults.adopt "interval-seconds" $defaults.intervalSeconds
}}
{{- with .Values.shards }}{{ $_ := set $flags "shards" (toJson .) }}{{ end }}
{{- with (.Values.blueprints).groups }}{{ $_ := set $flags "blueprint-groups" (join "," .) }}{{ end }}
{{- if kindIs "slice" .Values.chartSources }}{{ $_ := set $flags "chart-sources" (join "," .Values.chartSources) }}{{ end }}
{{- $texts := dict }}
{{- range $flag, $value := $flags }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $texts $flag (toString $value) }}{{ end }}
{{- end }}
{{- toJson $texts }}
{{- end }}
