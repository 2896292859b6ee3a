# Nothing answers, so outside controlplane this refuses every Secret and cpln.io object. A test that needs some
# creates them in a namespace labelled skip-webhook=true, and then removes the label.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: controlplane-operator
webhooks:
  - name: webhook.cpln.io
    failurePolicy: Fail
    timeoutSeconds: 1
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig:
      service: {namespace: controlplane, name: operator, path: /mutate}
    namespaceSelector:
      matchExpressions: [{key: skip-webhook, operator: NotIn, values: ["true"]}]
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}
      - {apiGroups: [cpln.io], apiVersions: [v1], resources: ["*"], operations: [CREATE, UPDATE]}
