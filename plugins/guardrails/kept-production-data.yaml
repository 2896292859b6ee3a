apiVersion: aileron.cpln.io/v1alpha1
kind: Guardrail
metadata:
  name: kept-production-data
spec:
  match: {kinds: [volumeset], gvcs: [prod, prod-*]}
  validations:
    - expression: >-
        ['cpln.io/resource-policy', 'helm.sh/resource-policy'].exists(key, key in object.?tags.orValue({}))
      message: "Give a production volume set `cpln.io/resource-policy: keep`."
