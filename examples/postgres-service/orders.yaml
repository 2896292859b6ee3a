apiVersion: platform.example.com/v1
kind: PostgreSQLInstance
metadata:
  name: orders
  namespace: shop
  labels:
    team: checkout
spec:
  storageGB: 20
  size: small
