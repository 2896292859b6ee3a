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
{{- if and $groups (.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy") }}
---
# The kinds are not known in advance, and RBAC's wildcard for them takes in their statuses, which rollouts rely on.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: aileron-operator-instance-status
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: {{ toJson $groups }}
        apiVersions: ["*"]
        resources: ["*/status"]
        operations: [UPDATE]
  matchConditions:
    # Other controllers may have kinds in these groups too.
    - name: is-an-instance
      expression: >-
        [object, oldObject].exists(one, has(one.status) && (has(one.status.aileron) || has(one.status.revision)))
  validations:
    - expression: >-
        authorizer.group('aileron.cpln.io').resource('releases').subresource('status')
        .namespace(request.namespace).check('update').allowed()
      message: only the operator writes the status of an instance
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: aileron-operator-instance-status
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  policyName: aileron-operator-instance-status
  validationActions: [Deny]
{{- end }}
{{- end }}
