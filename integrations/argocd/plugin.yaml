# There is no `discover`, which would send every repository to the sidecar. An Application names the plugin.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: aileron
spec:
  generate:
    command: [aileron, argocd, generate]
  parameters:
    dynamic:
      command: [aileron, argocd, parameters]
