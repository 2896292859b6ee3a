apiVersion: aileron.cpln.io/v1alpha1
kind: Test
spec:
  policy: [example.yaml]
  cases:
    - name: mirrors by the longest whole prefix
      input:
        kind: workload
        name: web
        spec:
          containers:
            - {name: a, image: "nginx:1.28"}
            - {name: b, image: "index.docker.io/bitnami/redis@sha256:abcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcd"}
            - {name: c, image: "ghcr.io/acme/app:1"}
            - {name: d, image: "ghcr.io/acme-two/app:1"}
            - {name: e, image: "ghcr.io.example.com/app:1"}
            - {name: f, image: "//image/other:1"}
            - {name: g, image: "docker.io/library/redis:8"}
      output:
        kind: workload
        name: web
        spec:
          containers:
            - {name: a, image: "mirror.example.com/hub/library/nginx:1.28"}
            - {name: b, image: "mirror.example.com/hub/bitnami/redis@sha256:abcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcd"}
            - {name: c, image: "mirror.example.com/acme/app:1"}
            - {name: d, image: "mirror.example.com/github/acme-two/app:1"}
            - {name: e, image: "ghcr.io.example.com/app:1"}
            - {name: f, image: "//image/other:1"}
            - {name: g, image: "mirror.example.com/redis:8"}
    - name: sets tags, however the name is spelt
      input:
        kind: workload
        name: web
        spec:
          containers:
            - {name: a, image: postgres}
            - {name: b, image: "mirror.example.com/hub/library/postgres:17@sha256:abcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcdabcd"}
            - {name: c, image: "//image/web:v1"}
            - {name: d, image: "registry.example.com:5000/tool"}
      output:
        kind: workload
        name: web
        spec:
          containers:
            - {name: a, image: "mirror.example.com/hub/library/postgres:18.1"}
            - {name: b, image: "mirror.example.com/hub/library/postgres:18.1"}
            - {name: c, image: "//image/web:v42"}
            - {name: d, image: "registry.example.com:5000/tool@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
