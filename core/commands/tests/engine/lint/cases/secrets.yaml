# case: opaque, dictionary and userpass data
{kind: secret, name: s1, type: opaque, data: {payload: ZXhhbXBsZQ==, encoding: base64}}
---
{kind: secret, name: s2, type: opaque, data: {payload: not base64!, encoding: plain}}
---
{kind: secret, name: s3, type: opaque, data: {payload: not base64!, encoding: base64}} # expect: invalid-base64
---
{kind: secret, name: s4, type: opaque, data: {payload: example, encoding: hex}} # expect: invalid-choice
---
{kind: secret, name: s5, type: dictionary, data: {1-a.B_c: example}}
---
{kind: secret, name: s6, type: dictionary, data: {a b: example}} # expect: invalid-secret-key
---
{kind: secret, name: s7, type: dictionary, data: {nested: {a: b}}} # expect: wrong-type
---
{kind: secret, name: s8, type: userpass, data: {username: app}} # expect: missing-field
---
{kind: secret, name: s9, type: userpass, data: {password: example}} # expect: missing-field
---
{kind: secret, name: s10, type: userpass,
  data: {username: YXBw, password: not base64!, encoding: base64}} # expect: doubtful-secret-value

# case: PEM
{kind: secret, name: s1, type: tls,
  data: {cert: &pem "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n", chain: *pem}}
---
{kind: secret, name: s2, type: tls, data: {cert: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n",
  key: example}} # expect: invalid-pem
---
{kind: secret, name: s3, type: tls, data: {cert: "-----BEGIN CERTIFICATE-----\nMIIB\n"}} # expect: invalid-pem
---
{kind: secret, name: s4, type: tls,
  data: {chain: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"}} # expect: missing-field
---
{kind: secret, name: s5, type: keypair, data: {secretKey: example}} # expect: invalid-pem
---
{kind: secret, name: s6, type: keypair, data: {passphrase: example}} # expect: missing-field

# case: AWS, Azure connector and NATS data
{kind: secret, name: s1, type: aws,
  data: {accessKey: AKIAEXAMPLE, secretKey: example, roleArn: 'arn:example', externalId: a1}}
---
{kind: secret, name: s2, type: aws, data: {accessKey: EXAMPLE, secretKey: example}} # expect: invalid-format
---
{kind: secret, name: s3, type: aws,
  data: {accessKey: AKIAEXAMPLE, secretKey: example, roleArn: deployer}} # expect: invalid-format
---
{kind: secret, name: s4, type: aws, data: {accessKey: AKIAEXAMPLE}} # expect: missing-field
---
{kind: secret, name: s5, type: azure-connector, data: {url: 'https://example.com'}} # expect: missing-field
---
{kind: secret, name: s6, type: nats-account, data: {accountId: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA,
  privateKey: SAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA}}
---
{kind: secret, name: s7, type: nats-account,
  data: {accountId: UAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA, # expect: invalid-format
  privateKey: SUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA}} # expect: invalid-format

# case: ECR repositories
{kind: secret, name: s1, type: ecr, data: {accessKey: AKIAEXAMPLE, secretKey: example, repos: [
  000000000000.dkr.ecr.eu-west-1.amazonaws.com, 000000000000.dkr.ecr.us-east-1.amazonaws.com/team/app,
  registry.example.com/app]}} # expect: invalid-secret-address
---
{kind: secret, name: s2, type: ecr,
  data: {accessKey: AKIAEXAMPLE, secretKey: example, repos: []}} # expect: invalid-length
---
{kind: secret, name: s3, type: ecr, data: {accessKey: AKIAEXAMPLE, secretKey: example, repos: [
  &r 000000000000.dkr.ecr.eu-west-1.amazonaws.com, *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r]}}
---
{kind: secret, name: s4, type: ecr, data: {accessKey: AKIAEXAMPLE, secretKey: example, repos: [ # expect: invalid-length
  &r 000000000000.dkr.ecr.eu-west-1.amazonaws.com, *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r]}}

# case: data that is JSON in a string
{kind: secret, name: s1, type: docker, data: {auths: {registry.example.com: {}}}} # expect: wrong-type
---
{kind: secret, name: s2, type: docker, data: 'auths: none'} # expect: invalid-secret-json
---
{kind: secret, name: s3, type: docker, data: '{}'} # expect: invalid-secret-json
---
{kind: secret, name: s4, type: gcp,
  data: '{"type": "service_account", "project_id": "a"}'} # expect: invalid-secret-json
---
{kind: secret, name: s5, type: gcp, data: '{"type": "service_account", "project_id": "a", "private_key_id": "a",
  "private_key": "example", "client_email": "a@example.com", "client_id": "1", "auth_uri": "https://example.com",
  "token_uri": "https://example.com", "auth_provider_x509_cert_url": "https://example.com",
  "client_x509_cert_url": "https://example.com"}'}
---
{kind: secret, name: s6, type: azure-sdk, data: '{"subscriptionId": "00000000-0000-4000-8000-000000000000",
  "tenantId": "00000000-0000-4000-8000-000000000000", "clientId": "00000000-0000-4000-8000-000000000000",
  "clientSecret": "example"}'}
---
{kind: secret, name: s7, type: azure-sdk,
  data: '{"subscriptionId": "a", "clientSecret": "a"}'} # expect: invalid-secret-json

# case: a secret in a volume, without an identity
{kind: secret, name: db, type: opaque, data: {payload: example}}
---
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: app, image: 'app:1', volumes: [{uri: 'cpln://secret/db', path: /db}]} # expect: secret-without-identity

# case: a secret of the GVC counts only where it is inherited
{kind: secret, name: db, type: opaque, data: {payload: example}}
---
{kind: gvc, name: prod, spec: {env: [{name: DB, value: 'cpln://secret/db'}]}}
---
{kind: workload, name: a1, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}]}}
---
{kind: identity, name: a2, gvc: prod}
---
{kind: workload, name: a2, gvc: prod, spec: {type: standard, identityLink: //identity/a2,
  containers: [{name: app, image: 'app:1', inheritEnv: true}]}} # expect: secret-not-revealed

# case: which bindings reveal a secret
{kind: secret, name: edited, type: opaque, data: {payload: example}}
---
{kind: secret, name: managed, type: opaque, data: {payload: example}}
---
{kind: secret, name: used, type: opaque, data: {payload: example}}
---
{kind: secret, name: staged, type: opaque, data: {payload: example}}
---
{kind: secret, name: uncovered, type: opaque, data: {payload: example}}
---
{kind: identity, name: api, gvc: prod}
---
{kind: identity, name: api, gvc: staging}
---
{kind: policy, name: edited, targetKind: secret, targetLinks: [//secret/edited],
  bindings: [{permissions: [edit], principalLinks: [//gvc/prod/identity/api]}]}
---
{kind: policy, name: managed, targetKind: secret, targetLinks: [//secret/managed],
  bindings: [{permissions: [manage], principalLinks: [//gvc/prod/identity/api]}]}
---
{kind: policy, name: used, targetKind: secret, targetLinks: [//secret/used],
  bindings: [{permissions: [use, view], principalLinks: [//gvc/prod/identity/api]}]}
---
{kind: policy, name: staged, targetKind: secret, targetLinks: [//secret/staged],
  bindings: [{permissions: [reveal], principalLinks: [//gvc/staging/identity/api]}]}
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  identityLink: //identity/api
  containers:
    - name: app
      image: app:1
      env:
        - {name: A, value: 'cpln://secret/edited'}
        - {name: B, value: 'cpln://secret/managed.payload'}
        - {name: C, value: 'cpln://secret/used'} # expect: secret-not-revealed
        - {name: D, value: 'cpln://secret/staged'} # expect: secret-not-revealed
      volumes: [{uri: 'cpln://secret/uncovered', path: /file}] # expect: secret-not-revealed

# case: the keys of each type, revealed by a policy on all secrets
{kind: identity, name: api, gvc: prod}
---
{kind: policy, name: api, targetKind: secret, target: all,
  bindings: [{permissions: [reveal], principalLinks: [/org/acme/gvc/prod/identity/api]}]}
---
{kind: secret, name: plain, type: opaque, data: {payload: example}}
---
{kind: secret, name: map, type: dictionary, data: {db.host: example}}
---
{kind: secret, name: aws, type: aws, data: {accessKey: AKIAEXAMPLE, secretKey: example}}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, identityLink: //identity/api, containers: [
  {name: app, image: 'app:1', env: [
    {name: A, value: 'cpln://secret/plain'}, {name: B, value: 'cpln://secret/plain.payload'},
    {name: C, value: 'cpln://secret/map.db.host'}, {name: D, value: 'cpln://secret/aws.accessKey'},
    {name: E, value: 'cpln://secret/plain.value'}, # expect: missing-secret-key
    {name: F, value: 'cpln://secret/map.DB.HOST'}, # expect: missing-secret-key
    {name: G, value: 'cpln://secret/aws.roleArn'}], # expect: missing-secret-key
  volumes: [{uri: 'cpln://secret/map.port', path: /port}]}]}} # expect: missing-secret-key

# case: pull secrets need no policy, but the right type
{kind: secret, name: ecr, type: ecr,
  data: {accessKey: AKIAEXAMPLE, secretKey: example, repos: [000000000000.dkr.ecr.eu-west-1.amazonaws.com]}}
---
{kind: secret, name: aws, type: aws, data: {accessKey: AKIAEXAMPLE, secretKey: example}}
---
{kind: gvc, name: prod, spec: {pullSecretLinks: [//secret/ecr,
  //secret/aws]}} # expect: pull-secret-type
# case: an opaque secret with data needs a payload
kind: secret
name: empty
type: opaque
data: {} # expect: missing-field

# case: an empty value is one finding
{kind: secret, name: s1, type: opaque, data: {payload: '', encoding: base64}} # expect: doubtful-secret-value
---
{kind: secret, name: s2, type: tls, data: {cert: ''}} # expect: empty-text
---
{kind: secret, name: s3, type: docker, data: ''} # expect: empty-text
---
{kind: secret, name: s4, type: azure-connector, data: {url: '', code: example}} # expect: empty-text

# case: envFrom reads a dictionary as the workload's identity
{kind: secret, name: shown, type: dictionary, data: {A: example}}
---
{kind: secret, name: hidden, type: dictionary, data: {A: example}}
---
{kind: secret, name: single, type: opaque, data: {payload: example}}
---
{kind: identity, name: api, gvc: prod}
---
{kind: policy, name: api, targetKind: secret, targetLinks: [//secret/shown, //secret/single],
  bindings: [{permissions: [reveal], principalLinks: [//gvc/prod/identity/api]}]}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, identityLink: //identity/api, containers: [
  {name: app, image: 'app:1', envFrom: [
    {secretRef: {name: shown}},
    {secretRef: {name: hidden}}, # expect: secret-not-revealed
    {secretRef: {name: single}}]}]}} # expect: wrong-secret-type
---
{kind: workload, name: job, gvc: prod, spec: {type: standard, containers: [
  {name: app, image: 'app:1', envFrom: [{secretRef: {name: shown}}]}]}} # expect: secret-without-identity

# case: KEDA reads its secret without the workload's identity
{kind: secret, name: queue, type: opaque, data: {payload: example}}
---
{kind: gvc, name: prod, spec: {keda: {enabled: true, secrets: [//secret/queue]}}}
---
{kind: workload, name: api, gvc: prod, spec: {type: standard, containers: [{name: app, image: 'app:1'}],
  defaultOptions: {autoscaling: {metric: keda, keda: {triggers: [{type: redis, authenticationRef: {name: queue}}]}}}}}

# case: the secrets of a certificate generator
{kind: secret, name: key, type: opaque, data: {payload: example}}
---
{kind: certificategenerator, name: own, spec: {provider: acme, acme: {server: 'https://ca.example.com',
  externalAccountBinding: {keyId: one, secretLink: //secret/key},
  challenge: {dns01: {provider: route53,
    route53: {region: eu-west-1, secretLink: //secret/key}}}}}} # expect: wrong-secret-type
