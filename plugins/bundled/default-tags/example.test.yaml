apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [example.yaml]
  cases:
    - name: adds what is missing
      input: {kind: group, name: a}
      output: {kind: group, name: a, tags: {team: platform}}
    - name: replaces a tag only when told to
      input: {kind: gvc, name: prod, tags: {team: shop, environment: test}}
      output: {kind: gvc, name: prod, tags: {team: shop, environment: production}}
    - name: tags a secret without touching its data
      input: {kind: secret, name: a, type: opaque, data: {payload: x, encoding: plain}}
      output: {kind: secret, name: a, type: opaque, data: {payload: x, encoding: plain}, tags: {team: platform}}
