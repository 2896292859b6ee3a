{{- $aggregate := dig "aggregate" true (.Values.rbac | default dict) }}
{{- if and $aggregate (eq (include "aileron-operator.tenancy" .) "namespaced") }}
{{- /* A wildcard in one of our own groups would cover what tenants must not write. */}}
{{- $groups := without ((.Values.blueprints).groups | default list) "cpln.io" "aileron.cpln.io" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: aileron-operator-view
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  # All of these are namespaced, and secrets.cpln.io holds a Secret's status without its data.
  - apiGroups: {{ prepend $groups "cpln.io" | toJson }}
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [aileron.cpln.io]
    resources: [releases]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: aileron-operator-edit
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  # By name, since a wildcard would take in the operator's own objects, and the statuses that it trusts.
  - apiGroups: [cpln.io]
    resources: {{ include "aileron-operator.managed" . }}
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [aileron.cpln.io]
    resources: [releases]
    verbs: [create, update, patch, delete, deletecollection]
  {{- with $groups }}
  - apiGroups: {{ toJson . }}
    resources: ["*"]
    verbs: [create, update, patch, delete, deletecollection]
  {{- end }}
{{- end }}
