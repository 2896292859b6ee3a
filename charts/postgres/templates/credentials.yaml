kind: secret
name: {{ include "postgres.prefix" . }}-credentials
type: dictionary
data:
  host: {{ printf "%s.%s.cpln.local" .Release.Name (include "postgres.gvc" .) | toJson }}
  port: "5432"
  database: {{ toJson .Values.database }}
  username: {{ toJson .Values.username }}
  password: {{ or .Values.password (randAlphaNum 32) | toJson }}
---
kind: identity
name: {{ toJson .Release.Name }}
---
kind: policy
name: {{ include "postgres.prefix" . }}-reads-credentials
targetKind: secret
targetLinks: [//secret/{{ include "postgres.prefix" . }}-credentials]
bindings:
  - permissions: [reveal]
    principalLinks: [{{ include "postgres.identity" . }}]
