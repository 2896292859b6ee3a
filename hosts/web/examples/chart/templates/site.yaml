kind: workload
name: {{ .Release.Name }}
spec:
  type: standard
  containers:
    - name: site
      image: {{ .Values.image | quote }}
      ports:
        - {number: 80, protocol: http}
      env:
        {{- range $name, $value := .Values.env }}
        - name: {{ $name }}
          value: {{ $value | quote }}
        {{- end }}
  defaultOptions:
    autoscaling:
      metric: rps
      minScale: {{ .Values.replicas }}
      maxScale: {{ mul .Values.replicas 2 }}
  firewallConfig:
    internal:
      inboundAllowType: same-gvc
    {{- if .Values.public }}
    external:
      inboundAllowCIDR: [0.0.0.0/0]
    {{- end }}
