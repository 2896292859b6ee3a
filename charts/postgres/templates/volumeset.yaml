kind: volumeset
name: {{ .Release.Name }}-data
tags:
  team: {{ include "postgres.team" . }}
  {{- if and .Values.keepDataIn (regexMatch .Values.keepDataIn (include "postgres.gvc" .)) }}
  helm.sh/resource-policy: keep
  {{- end }}
spec:
  initialCapacity: {{ int .Values.storageGB }}
  performanceClass: general-purpose-ssd
  fileSystemType: ext4
  {{- if .Values.snapshots.enabled }}
  snapshots:
    createFinalSnapshot: true
    schedule: {{ toJson .Values.snapshots.schedule }}
    retentionDuration: {{ toJson .Values.snapshots.retention }}
  {{- end }}
