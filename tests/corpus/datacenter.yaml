# Model-written. A cluster of one's own, and a way into a private network.
kind: mk8s
name: basement
spec:
  version: 1.32.1
  firewall:
    - {sourceCIDR: 192.0.2.0/24, description: The office}
  provider:
    generic:
      location: aws-eu-central-1
---
kind: location
name: basement
provider: byok
spec:
  enabled: true
---
kind: agent
name: office
---
kind: secret
name: ledger-login
type: userpass
data:
  username: reports
  password: only-an-example
---
kind: identity
name: reports
networkResources:
  - name: ledger
    agentLink: //agent/office
    IPs: [10.0.4.12]
    ports: [1433]
