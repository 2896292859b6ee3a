# Uninstalling deletes this, and the tokens in it.
apiVersion: v1
kind: Namespace
metadata:
  name: controlplane
  labels: {skip-webhook: "true"}
