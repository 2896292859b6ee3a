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
