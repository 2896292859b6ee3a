//! With no flag, no password is replaced, nothing that is needed is deleted, and no success is false.

mod generated;
mod locking;
mod ownership;
mod reporting;
mod retention;

use aileron_sandbox::Options;
use aileron_tests::World;
use serde_json::Value;

const OWNER: &str = "aileron.cpln.io/owner";
const PRUNE: &str = "apply - --release shop --prune";

/// Makes `c` a chart with this one template.
pub fn write_chart(world: &World, file: &str, template: &str) {
    _ = std::fs::remove_dir_all(world.folder().join("c"));
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write(&format!("c/templates/{file}"), template);
}

/// A stateful workload with a password, and the identity and policy by which it reads that. `tags` and `container` are
/// more fields of the workload.
pub fn service(gvc: &str, tags: &str, container: &str) -> String {
    format!(
        "---
{{kind: secret, name: {gvc}-ledger, type: dictionary, data: {{password: irreplaceable}}}}
---
{{kind: identity, name: ledger, gvc: {gvc}}}
---
kind: policy
name: {gvc}-ledger
targetKind: secret
targetLinks: [//secret/{gvc}-ledger]
bindings: [{{permissions: [reveal], principalLinks: [//gvc/{gvc}/identity/ledger]}}]
---
kind: workload
name: ledger
gvc: {gvc}
tags: {{{tags}}}
spec:
  type: stateful
  identityLink: //identity/ledger
  containers:
    - {{name: main, image: 'ledger:1', env: [{{name: LOGIN, value: 'cpln://secret/{gvc}-ledger.password'}}], {container}}}
"
    )
}

/// The service in GVC `g`, with its data on the volume set `books`.
pub fn service_with_data() -> String {
    service("g", "", "volumes: [{path: /books, uri: 'cpln://volumeset/books'}]")
        + "---\n{kind: volumeset, name: books, gvc: g, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}\n"
}

/// Which of the parts of the service in GVC `g` are live.
pub fn live_parts(world: &World) -> Vec<&'static str> {
    let parts = [
        ("secret", "secret/g-ledger"),
        ("identity", "gvc/g/identity/ledger"),
        ("policy", "policy/g-ledger"),
        ("workload", "gvc/g/workload/ledger"),
        ("volumeset", "gvc/g/volumeset/books"),
    ];
    parts.into_iter().filter(|(_, path)| world.stored(path).is_object()).map(|(kind, _)| kind).collect()
}

/// A resource from whose manifest a field is taken out. The word `obsolete` is in that field, and in no other.
pub struct Removal {
    pub kind: &'static str,
    pub path: &'static str,
    pub before: &'static str,
    pub after: &'static str,
}

impl Removal {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap()
    }

    pub fn is_field_live(&self, world: &World) -> bool {
        let stored = world.stored(self.path);
        assert!(stored.is_object(), "{} is not live", self.path);
        stored.to_string().contains("obsolete")
    }
}

pub const REMOVALS: [Removal; 6] = [
    Removal {
        kind: "identity",
        path: "gvc/g/identity/uploader",
        before: "aws: {cloudAccountLink: //cloudaccount/obsolete, policyRefs: ['aws::AmazonS3FullAccess']}",
        after: "",
    },
    Removal {
        kind: "gvc",
        path: "gvc/edge",
        before: "spec: {env: [{name: MODE, value: obsolete}]}",
        after: "spec: {}",
    },
    Removal {
        kind: "workload",
        path: "gvc/g/workload/site",
        before: "spec: {type: standard, containers: [{name: main, image: 'site:1'}], identityLink: //identity/obsolete}",
        after: "spec: {type: standard, containers: [{name: main, image: 'site:1'}]}",
    },
    Removal {
        kind: "policy",
        path: "policy/readers",
        before: "targetKind: gvc, target: all, bindings: [{permissions: [view], principalLinks: [//group/obsolete]}]",
        after: "targetKind: gvc, target: all",
    },
    Removal {
        kind: "group",
        path: "group/support",
        before: "tags: {team: help, rota: obsolete}",
        after: "tags: {team: help}",
    },
    Removal {
        kind: "serviceaccount",
        path: "serviceaccount/robot",
        before: "description: obsolete, tags: {rota: obsolete}",
        after: "",
    },
];

/// A server whose PUT merges for each of those kinds and for secrets, and one whose PUT replaces.
pub fn both_servers() -> [Options; 2] {
    let kinds: Vec<String> = REMOVALS.iter().map(|it| it.kind).chain(["secret"]).map(str::to_owned).collect();
    [Options { merge: kinds.clone(), ..Options::default() }, Options { replace: kinds, ..Options::default() }]
}

fn image(world: &World, workload: &str) -> Value {
    world.stored(&format!("gvc/g/workload/{workload}"))["spec"]["containers"][0]["image"].clone()
}

/// Of each revision of the release `shop`.
fn statuses(world: &World) -> Vec<String> {
    let history = world.aileron("release history shop -o json", "").exits(0).json();
    history.as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap().to_owned()).collect()
}
