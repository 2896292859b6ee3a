image: nginx:1.28
port: 80
cpu: 250m
memory: 256Mi
replicas: {min: 2, max: 3}
# Must answer before a replica gets traffic.
healthPath: /

# Who owns it, for the tag `team`. Empty names the release.
team: ""

# Variables, by name.
env: {}
# The same, but kept in a secret that only this application may read.
secrets: {}

# Who may reach it from outside. Unless this is set, that is everybody if it has a domain, and nobody otherwise.
# inboundCidrs: [0.0.0.0/0]
# Which hosts it may call.
outboundHosts: []

# Such as shop.example.com. Without one, it has the platform's own address only.
domain: ""
