# One resource of each kind, and a secret of each shape.
- {kind: org, name: o, spec: {observability: {logsRetentionDays: 7}}}
- {kind: auditctx, name: audit}
- {kind: location, name: own-cluster, provider: byok, spec: {enabled: true}}
- {kind: agent, name: wormhole}
- {kind: secret, name: text, type: opaque, data: {payload: x}}
- {kind: secret, name: keys, type: dictionary, description: Two keys, tags: {team: a}, data: {port: 5432, v: 1.10}}
- {kind: secret, name: registry, type: docker, data: '{"auths": {"r.example.com": {"auth": "eDp4"}}}'}
- kind: secret
  name: ecr
  type: ecr
  data: {accessKey: AKIAEXAMPLEEXAMPLE00, secretKey: x, repos: [123456789012.dkr.ecr.eu-west-1.amazonaws.com]}
- {kind: cloudaccount, name: aws, provider: aws, data: {roleArn: "arn:aws:iam::123456789012:role/x"}}
- {kind: serviceaccount, name: ci}
- {kind: group, name: deployers, memberLinks: [//serviceaccount/ci]}
- {kind: mk8s, name: cluster, spec: {version: 1.32.1, provider: {generic: {location: aws-eu-central-1}}}}
- kind: gvc
  name: app
  spec:
    pullSecretLinks: [//secret/registry]
    staticPlacement: {locationLinks: [//location/own-cluster, //location/aws-eu-central-1]}
- kind: identity
  name: api
  networkResources: [{name: db, agentLink: //agent/wormhole, FQDN: db.internal, ports: [5432]}]
- {kind: volumeset, name: data, spec: {initialCapacity: 10, fileSystemType: shared}}
- kind: policy
  name: read-keys
  targetKind: secret
  targetLinks: [//secret/keys]
  bindings: [{permissions: [view, reveal], principalLinks: [//gvc/app/identity/api, //group/deployers]}]
- kind: workload
  name: api
  spec:
    type: standard
    identityLink: //identity/api
    containers:
      - name: main
        image: //image/api:1
        cpu: 0.5
        ports: [{number: "8080"}]
        env: [{name: Z, value: on}, {name: A, value: "cpln://secret/keys.port"}]
        volumes: [{path: /data, uri: "cpln://volumeset/data"}]
    loadBalancer:
      direct: {enabled: true, ipSet: //ipset/addresses, ports: [{externalPort: 443, protocol: TCP, containerPort: 8080}]}
- {kind: ipset, name: addresses, spec: {link: //gvc/app/workload/api}}
- kind: certificategenerator
  name: own-authority
  spec: {provider: acme, acme: {server: "https://ca.example.com/directory", challenge: {dns01: {}}}}
- kind: domain
  name: example.com
  spec:
    ports:
      - number: 443
        cors: {allowHeaders: [X-Request-Id]}
        routes:
          - {prefix: /, workloadLink: //gvc/app/workload/api}
          - {prefix: /longer, workloadLink: //gvc/app/workload/api}
