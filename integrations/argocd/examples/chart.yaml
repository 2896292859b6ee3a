# A chart. Its release has the Application's name.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: charts/web-app
    plugin:
      name: aileron
      parameters:
        - {name: org, string: demo}
        - {name: gvc, string: shop}
        - name: values
          string: |
            replicas: {min: 2, max: 5}
            inboundCidrs: [0.0.0.0/0]
        - name: set
          map: {image: "nginx:1.29"}
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
