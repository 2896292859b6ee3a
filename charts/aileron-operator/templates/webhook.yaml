{{- $maker := include "aileron-operator.webhook" . }}
{{- if $maker }}
apiVersion: v1
kind: Service
metadata:
  name: aileron-operator-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "aileron-operator.selector" . | nindent 4 }}
  ports:
    - name: webhook
      port: 443
      targetPort: webhook
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: aileron-operator
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
  {{- if eq $maker "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ printf "%s/aileron-operator-webhook" .Release.Namespace | quote }}
  {{- end }}
webhooks:
  {{- range $name := list "resources" "secrets" }}
  - name: {{ $name }}.aileron.cpln.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $.Values.webhook.failurePolicy | default "Ignore" }}
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds | default 5 | int }}
    # caBundle is left out, so that an upgrade keeps what the operator or cert-manager wrote there.
    clientConfig:
      service:
        name: aileron-operator-webhook
        namespace: {{ $.Release.Namespace | quote }}
        path: /validate
    rules:
      - operations: [CREATE, UPDATE]
        apiVersions: [v1]
        {{- if eq $name "resources" }}
        apiGroups: [cpln.io]
        resources: {{ include "aileron-operator.managed" $ }}
        {{- else }}
        apiGroups: [""]
        resources: [secrets]
    objectSelector:
      matchLabels:
        app.kubernetes.io/managed-by: cpln-operator
    # The labelled Secrets there are the orgs' tokens.
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [controlplane]}
        {{- end }}
    {{- if semverCompare ">=1.28.0-0" $.Capabilities.KubeVersion.Version }}
    # The API server tests these itself, so they hold under failurePolicy Fail with the operator gone.
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      # Where finalizers change and the content does not, an annotation that changes too is kubectl's own.
      - name: changes-what-is-checked
        expression: >-
          oldObject == null
          || {{ include "aileron-operator.differs" (eq $name "resources" | ternary "metadata.generation" "data") }}
          || !{{ include "aileron-operator.differs" "metadata.finalizers" }}
          && ({{ include "aileron-operator.differs" "metadata.annotations" }}
          || {{ include "aileron-operator.differs" "metadata.labels" }})
    {{- end }}
  {{- end }}
  - name: policies.aileron.cpln.io
    admissionReviewVersions: [v1]
    sideEffects: None
    # A policy that is let in broken stops what it matches, and mending one must not need the operator.
    failurePolicy: Ignore
    timeoutSeconds: {{ .Values.webhook.timeoutSeconds | default 5 | int }}
    clientConfig:
      service:
        name: aileron-operator-webhook
        namespace: {{ .Release.Namespace | quote }}
        path: /validate-policy
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [aileron.cpln.io]
        apiVersions: [v1alpha1]
        resources: [guardrails, plugins, providerconfigs, blueprints]
{{- end }}
{{- if eq $maker "cert-manager" }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: aileron-operator-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: aileron-operator-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  secretName: aileron-operator-webhook-issued
  commonName: aileron-operator-webhook
  dnsNames: [{{ printf "aileron-operator-webhook.%s.svc" .Release.Namespace | quote }}]
  issuerRef:
    name: aileron-operator-webhook
{{- end }}
