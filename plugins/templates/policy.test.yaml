apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [policy.yaml]
  cases:
    - name: adds the team, and keeps other tags
      input: {kind: gvc, name: prod, tags: {tier: gold}}
      output: {kind: gvc, name: prod, tags: {tier: gold, team: payments}}
