# Secrets and policies belong to the org, which staging shares with the review apps. So their names hold the GVC's.
kind: secret
name: ${{ env.gvc }}-database
type: dictionary
data:
  username: shop
  password: ${{ secrets.DATABASE_PASSWORD }}
---
kind: policy
name: ${{ env.gvc }}-database
targetKind: secret
targetLinks:
  - //secret/${{ env.gvc }}-database
bindings:
  - permissions: [reveal]
    principalLinks:
      - //gvc/${{ env.gvc }}/identity/app
      - //gvc/${{ env.gvc }}/identity/postgres
---
kind: identity
name: postgres
---
kind: volumeset
name: postgres
spec:
  initialCapacity: 10
  performanceClass: general-purpose-ssd
  fileSystemType: ext4
---
kind: workload
name: postgres
spec:
  type: stateful
  identityLink: //identity/postgres
  containers:
    - name: postgres
      image: postgres:18
      cpu: 500m
      memory: 1Gi
      ports:
        - number: 5432
          protocol: tcp
      env:
        - name: POSTGRES_DB
          value: shop
        - name: POSTGRES_USER
          value: cpln://secret/${{ env.gvc }}-database.username
        - name: POSTGRES_PASSWORD
          value: cpln://secret/${{ env.gvc }}-database.password
      volumes:
        - path: /var/lib/postgresql
          uri: cpln://volumeset/postgres
  defaultOptions:
    capacityAI: false
    autoscaling:
      metric: disabled
      minScale: 1
      maxScale: 1
  firewallConfig:
    internal:
      inboundAllowType: same-gvc
