{{- range list "operator" "argocd-cm-patcher-sa" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ . }}, namespace: controlplane}
{{- end }}
{{- range $suffix, $group := dict "base" "" "crds" "cpln.io" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: controlplane-operator-{{ $suffix }}
rules:
  - {apiGroups: [{{ quote $group }}], resources: [secrets], verbs: [list, watch, update, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: controlplane-operator-{{ $suffix }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: controlplane-operator-{{ $suffix }}}
subjects: [{kind: ServiceAccount, name: operator, namespace: controlplane}]
{{- end }}
