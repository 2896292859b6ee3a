//! `aileron lsp`: its protocol, its agreement with `lint`, and real editors. `hosts/web` has the playground's tests.

mod clients;
mod parity;
mod protocol;

const ACCESS: &str = "kind: secret
name: db
type: dictionary
data: {password: canary-hunter2}
---
{kind: identity, name: web}
---
kind: policy
name: reads
targetKind: secret
targetLinks: [//secret/db]
bindings: [{permissions: [reveal], principalLinks: [//gvc/g/identity/web]}]
";
const WEB: &str = "kind: workload
name: web
spec:
  type: standard
  identityLink: //identity/web
  containers:
    - name: main
      image: web:1
      env:
        - {name: PASSWORD, value: 'cpln://secret/db.password'}
";
