apiVersion: v1
kind: Secret
metadata:
  name: shop-db
  labels:
    app.kubernetes.io/managed-by: cpln-operator
  annotations:
    cpln.io/org: demo
type: dictionary
stringData:
  username: shop
  password: only-an-example
---
apiVersion: cpln.io/v1
kind: identity
metadata:
  name: shop
org: demo
gvc: shop
---
apiVersion: cpln.io/v1
kind: policy
metadata:
  name: shop-reads-db-secret
org: demo
targetKind: secret
targetLinks: [//secret/shop-db]
bindings:
  - permissions: [reveal]
    principalLinks: [//gvc/shop/identity/shop]
---
apiVersion: cpln.io/v1
kind: volumeset
metadata:
  name: db-data
  annotations:
    # Neither `aileron delete` nor pruning removes the data.
    cpln.io/resource-policy: keep
org: demo
gvc: shop
spec:
  initialCapacity: 10
  performanceClass: general-purpose-ssd
  fileSystemType: ext4
---
apiVersion: cpln.io/v1
kind: workload
metadata:
  name: db
org: demo
gvc: shop
spec:
  type: stateful
  identityLink: //identity/shop
  containers:
    - name: postgres
      image: postgres:18
      cpu: 500m
      memory: 1Gi
      ports:
        - {number: 5432, protocol: tcp}
      env:
        - {name: POSTGRES_USER, value: "cpln://secret/shop-db.username"}
        - {name: POSTGRES_PASSWORD, value: "cpln://secret/shop-db.password"}
      volumes:
        - {path: /var/lib/postgresql, uri: "cpln://volumeset/db-data"}
  defaultOptions:
    capacityAI: false
    autoscaling: {metric: disabled, minScale: 1, maxScale: 1}
  firewallConfig:
    internal:
      inboundAllowType: same-gvc
