# Model-written. A public site in a GVC of its own, with a domain and fixed addresses.
kind: secret
name: storefront-registry
type: docker
data: '{"auths": {"registry.example.com": {"auth": "dXNlcjpleGFtcGxl"}}}'
---
kind: gvc
name: storefront
description: The public site
spec:
  pullSecretLinks: [//secret/storefront-registry]
  staticPlacement:
    locationLinks: [//location/aws-us-east-2, //location/aws-eu-central-1]
  env:
    - {name: LOG_FORMAT, value: json}
---
kind: workload
name: site
gvc: storefront
spec:
  type: serverless
  containers:
    - name: site
      image: registry.example.com/site:2024.06.1
      cpu: 250m
      memory: 256Mi
      ports:
        - {number: 3000, protocol: http}
      env:
        - {name: SHOW_BANNER, value: "on"}
        - {name: API_URL, value: "http://api.storefront.cpln.local:8080"}
        - {name: GREETING, value: "Grüß dich: {name} #1"}
      livenessProbe:
        httpGet: {path: /healthz, port: 3000}
  defaultOptions:
    timeoutSeconds: 30
    autoscaling: {metric: concurrency, target: 50, minScale: 1, maxScale: 5}
  firewallConfig:
    external:
      inboundAllowCIDR: [0.0.0.0/0]
---
kind: workload
name: api
gvc: storefront
spec:
  type: standard
  containers:
    - name: api
      image: registry.example.com/api:3.2.0
      cpu: 1
      memory: 512Mi
      inheritEnv: true
      ports:
        - {number: 8080, protocol: http}
    - name: cache
      image: valkey/valkey:8
      args: [--appendonly, "no", --maxmemory, 64mb]
  loadBalancer:
    direct:
      enabled: true
      ipSet: //ipset/storefront-api
      ports:
        - {externalPort: 443, protocol: TCP, containerPort: 8080}
  firewallConfig:
    external:
      inboundAllowCIDR: [203.0.113.0/24, 198.51.100.0/24]
    internal:
      inboundAllowType: same-gvc
---
kind: ipset
name: storefront-api
spec:
  link: //gvc/storefront/workload/api
---
kind: certificategenerator
name: storefront
spec:
  provider: acme
  acme:
    server: https://ca.example.com/directory
    email: ops@example.com
    challenge:
      http01: {}
---
kind: domain
name: shop.example.com
spec:
  dnsMode: cname
  ports:
    - number: 443
      protocol: http2
      routes:
        - {prefix: /api, workloadLink: //gvc/storefront/workload/api}
        - {prefix: /, workloadLink: //gvc/storefront/workload/site}
