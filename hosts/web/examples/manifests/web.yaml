# Three mistakes on purpose. Mend them from the findings,
# or paste your own manifests here, or drop your files.
kind: workload
name: web
spec:
  type: serverless
  identityLink: //identity/web
  containers:
    - name: web
      image: nginx:1.27
      cpu: 250m
      memory: 512Mi
      ports:
        - number: 80
          protocol: HTTP
      env:
        - name: DB_PASSWORD
          value: cpln://secret/database.pasword
  defaultOptions:
    autoscaling:
      min_scale: 1
      maxScale: 3
  firewallConfig:
    external:
      inboundAllowCIDR: [0.0.0.0/0]
---
kind: secret
name: database
type: dictionary
data:
  username: shop
  password: only-an-example
---
kind: identity
name: web
---
kind: policy
name: web-reads-database
targetKind: secret
targetLinks: [//secret/database]
bindings:
  - permissions: [reveal]
    principalLinks: [//gvc/shop/identity/web]
