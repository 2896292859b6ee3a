{{- $plugins := .Values.plugins | default dict }}
{{- $credentials := (.Values.credentials).volume }}
{{- $webhookPort := (.Values.webhook).port | default 9443 | int }}
{{- if or (eq $webhookPort 8080) (eq $webhookPort 8081) }}
{{- fail "webhook.port cannot be 8080 or 8081, which serve the metrics and the probes" }}
{{- end }}
{{- /* The main Deployment, which alone serves the webhook, and one for each shard. */}}
{{- range $shard := prepend (.Values.shards | default list) dict }}
{{- with $ }}
{{- $webhook := ternary "" (include "aileron-operator.webhook" .) (hasKey $shard "name") }}
{{- $selector := include "aileron-operator.pods" (list . $shard) | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: aileron-operator{{ with $shard.name }}-{{ . }}{{ end }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "aileron-operator.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas | int }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      {{- /* `app: operator` is the label by which cpln-operator's users find the pods. */}}
      {{- $labels := include "aileron-operator.labels" . | fromYaml | merge (dict "app" "operator") $selector }}
      labels:
        {{- merge $labels (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: aileron-operator
      enableServiceLinks: false
      # The operator takes up to 20 seconds to shut down.
      terminationGracePeriodSeconds: 30
      {{- with .Values.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
      containers:
        - name: operator
          image: {{ include "aileron-operator.image" . | toJson }}
          {{- with .Values.imagePullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args:
            # Even one replica overlaps with its successor during a rollout.
            - --leader-elect
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            {{- if $webhook }}
            - --webhook-bind-address=:{{ $webhookPort }}
            {{- end }}
            {{- if eq $webhook "cert-manager" }}
            - --webhook-cert-dir=/certificate
            {{- end }}
            {{- $levels := list }}
            {{- range $name, $level := .Values.rules }}
            {{- /* Helm reads a bare `off` as false. */}}
            {{- if not (kindIs "invalid" $level) }}
            {{- $levels = append $levels (printf "%s=%s" $name ($level | default "off")) }}
            {{- end }}
            {{- end }}
            {{- with $levels }}
            - {{ join "," . | printf "--rule=%s" | toJson }}
            {{- end }}
            {{- range $flag, $value := include "aileron-operator.platform" . | fromJson }}
            - {{ printf "--%s=%s" $flag $value | toJson }}
            {{- end }}
            {{- with $shard.name }}
            - --shard={{ . }}
            {{- end }}
          env:
            {{- include "aileron-operator.env" . | nindent 12 }}
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
            {{- if $webhook }}
            - name: webhook
              containerPort: {{ $webhookPort }}
            {{- end }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 5
            timeoutSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- with .Values.securityContext }}
          securityContext:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - {name: cache, mountPath: /cache}
            {{- if eq $webhook "cert-manager" }}
            - {name: certificate, mountPath: /certificate, readOnly: true}
            {{- end }}
            {{- if $plugins.pullSecret }}
            - {name: docker, mountPath: /docker, readOnly: true}
            {{- end }}
            {{- if $plugins.volume }}
            - {name: plugins, mountPath: /plugins, readOnly: true}
            {{- end }}
            {{- if $credentials }}
            - {name: credentials, mountPath: /credentials, readOnly: true}
            {{- end }}
      volumes:
        # Compiled plugins and downloaded charts, which outlast a restart of the container.
        - {name: cache, emptyDir: {}}
        {{- if eq $webhook "cert-manager" }}
        - name: certificate
          secret:
            secretName: aileron-operator-webhook-issued
            # Reconciling must not wait for cert-manager.
            optional: true
        {{- end }}
        {{- with $plugins.pullSecret }}
        - name: docker
          secret:
            secretName: {{ toJson . }}
            items: [{key: .dockerconfigjson, path: config.json}]
            optional: true
        {{- end }}
        {{- with $plugins.volume }}
        - {{ merge (dict "name" "plugins") . | toJson }}
        {{- end }}
        {{- with $credentials }}
        - {{ merge (dict "name" "credentials") . | toJson }}
        {{- end }}
{{- end }}
{{- end }}
