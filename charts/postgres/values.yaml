image: postgres:18
cpu: 500m
memory: 1Gi
storageGB: 10
# In a GVC whose name matches this pattern, the volume set is kept even under --prune-volume-sets. Empty matches none.
keepDataIn: ^prod(-|$)

# Who owns it, for the tag `team`. Empty names the release.
team: ""

database: app
username: app
# Empty draws a random one on the first install, and keeps the live one after that.
password: ""

# Who may connect: same-gvc or same-org.
access: same-gvc

snapshots:
  enabled: true
  schedule: "0 3 * * *"
  retention: 7d
