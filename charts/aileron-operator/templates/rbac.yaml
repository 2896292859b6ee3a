{{- $managed := include "aileron-operator.managed" . | fromJsonArray }}
{{- $makesCertificate := eq (include "aileron-operator.webhook" .) "operator" }}
{{- $written := list
  "secrets" "deployments" "deploymentversions" "containerstatuses" "jobexecutionstatuses" "volumesetstatuslocations"
  "persistentvolumestatuses"
}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: aileron-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: aileron-operator
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
rules:
  # Users' objects, on which the operator patches finalizers, and those that it makes for Releases.
  - apiGroups: [cpln.io]
    resources: {{ toJson $managed }}
    verbs: [get, list, watch, create, patch, delete]
  # The operator's own objects: Secrets' companions, and the read-only children.
  - apiGroups: [cpln.io]
    resources: {{ toJson $written }}
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [cpln.io]
    resources:
      {{- range concat $managed $written }}
      - {{ . }}/status
      {{- end }}
    verbs: [patch]
  - apiGroups: [aileron.cpln.io]
    resources: [guardrails, plugins]
    verbs: [list, watch]
  - apiGroups: [aileron.cpln.io]
    resources: [providerconfigs, blueprints]
    verbs: [get, list, watch, patch]
  - apiGroups: [aileron.cpln.io]
    resources: [releases]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [aileron.cpln.io]
    resources: [guardrails/status, plugins/status, providerconfigs/status, blueprints/status, releases/status]
    verbs: [patch, update]
  # Labelled Secrets are watched, which RBAC cannot express. Others are read only where a Release or an export names
  # them, and written only if they are the operator's own.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, update]
  {{- with (.Values.blueprints).groups }}
  # Blueprints' kinds, and their instances.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: {{ toJson . }}
    resources: ["*"]
    verbs: [get, list, watch, patch, update]
  {{- end }}
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # An object that is deleted because its CRD is leaves its remote resource alone.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      {{- range append $managed "secrets" }}
      - {{ . }}.cpln.io
      {{- end }}
      - releases.aileron.cpln.io
    verbs: [get]
  # For their annotations and labels. The UID of kube-system is the default cluster ID.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  {{- if $makesCertificate }}
  # To tell the API server which certificate to trust.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [aileron-operator]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: aileron-operator
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: aileron-operator
subjects:
  - kind: ServiceAccount
    name: aileron-operator
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: aileron-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
rules:
  # Plugins' code.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
  {{- if (.Values.blueprints).groups }}
  # Those that it keeps for Blueprints.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [delete]
  {{- end }}
  # RBAC cannot limit `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      - aileron-operator
      {{- range .Values.shards }}
      - aileron-operator-{{ .name }}
      {{- end }}
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: aileron-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: aileron-operator
subjects:
  - kind: ServiceAccount
    name: aileron-operator
    namespace: {{ .Release.Namespace | quote }}
