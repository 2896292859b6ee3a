image: postgres:18
cpu: 500m
memory: 1Gi
storageGB: 10

database: app
username: app
# Empty draws a random one, which `aileron release` keeps from one upgrade to the next.
password: ""

# Who may connect: same-gvc or same-org.
access: same-gvc

snapshots:
  enabled: true
  schedule: "0 3 * * *"
  retention: 7d
