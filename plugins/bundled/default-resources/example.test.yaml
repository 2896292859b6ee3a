apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [example.yaml]
  cases:
    - name: fills in only what is left out
      input:
        kind: workload
        name: web
        spec:
          containers: [{name: a, image: "a:1"}, {name: b, image: "b:1", cpu: 100m}]
      output:
        kind: workload
        name: web
        spec:
          containers:
            - {name: a, image: "a:1", cpu: 250m, memory: 256Mi}
            - {name: b, image: "b:1", cpu: 100m, memory: 256Mi}
    - name: what it makes is linted
      input: {kind: workload, name: web, spec: {containers: [{name: a, image: "a:1", cpu: 25m}]}}
      findings:
        - {rule: memory-cpu-ratio}
