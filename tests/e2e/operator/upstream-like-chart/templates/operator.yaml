apiVersion: apps/v1
kind: Deployment
metadata: {name: operator, namespace: controlplane}
spec:
  selector:
    matchLabels: {app: operator}
  template:
    metadata:
      labels: {app: operator}
    spec:
      serviceAccountName: operator
      containers:
        - name: operator
          image: {{ toJson .Values.image }}
---
# Headless, so that the API server has no address to dial for the webhook and fails at once.
apiVersion: v1
kind: Service
metadata: {name: operator, namespace: controlplane}
spec:
  clusterIP: None
  selector: {app: operator}
  ports: [{port: 443, targetPort: 9443}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm-patch, namespace: controlplane}
