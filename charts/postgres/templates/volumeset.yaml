kind: volumeset
name: {{ .Release.Name }}-data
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
