{{- /*
Helm never upgrades what is in a crds/ folder, so the CRDs go through a template. Each carries
helm.sh/resource-policy: keep. `aileron crds` prints the file.
*/}}
{{- if .Values.crds.install }}
{{ .Files.Get "crds.yaml" | required "the chart's crds.yaml is missing or empty; `aileron crds` prints it" }}
{{- end }}
