kind: workload
name: {{ toJson .Release.Name }}
tags:
  team: {{ include "postgres.team" . }}
spec:
  type: stateful
  identityLink: {{ include "postgres.identity" . }}
  containers:
    - name: postgres
      image: {{ toJson .Values.image }}
      cpu: {{ .Values.cpu | toString | toJson }}
      memory: {{ toJson .Values.memory }}
      ports:
        - {number: 5432, protocol: tcp}
      readinessProbe:
        tcpSocket: {port: 5432}
      env:
        {{- range $name, $key := dict "POSTGRES_DB" "database" "POSTGRES_USER" "username" "POSTGRES_PASSWORD" "password" }}
        - {name: {{ $name }}, value: "cpln://secret/{{ include "postgres.prefix" $ }}-credentials.{{ $key }}"}
        {{- end }}
      volumes:
        - {path: /var/lib/postgresql, uri: "cpln://volumeset/{{ .Release.Name }}-data"}
  defaultOptions:
    capacityAI: false
    autoscaling: {metric: disabled, minScale: 1, maxScale: 1}
  firewallConfig:
    internal:
      inboundAllowType: {{ .Values.access }}
