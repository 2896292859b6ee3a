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
  # Users' objects. The operator patches finalizers, and can neither create nor delete one.
  - apiGroups: [cpln.io]
    resources: {{ toJson $managed }}
    verbs: [list, watch, patch]
  # The operator's own objects: Secrets' companions, and the read-only children.
  - apiGroups: [cpln.io]
    resources: {{ toJson $written }}
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [cpln.io]
    resources:
      {{- range concat $managed $written }}
      - {{ . }}/status
      {{- end }}
    verbs: [update]
  - apiGroups: [aileron.cpln.io]
    resources: [guardrails, plugins]
    verbs: [list, watch]
  - apiGroups: [aileron.cpln.io]
    resources: [guardrails/status, plugins/status]
    verbs: [update]
  # Only labelled Secrets are read, which RBAC cannot express. `create` saves an agent's bootstrap token.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch, patch, create]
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
    verbs: [get]
  # Its UID is the default cluster ID.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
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
  # RBAC cannot limit `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [aileron-operator]
    verbs: [get, update]
  {{- if $makesCertificate }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [aileron-operator-webhook]
    verbs: [get, update]
  {{- end }}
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
