use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "secret-without-identity",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload reads a secret, but has no identity.",
    reason: "The first link of the chain is missing: a workload reads secrets as its identity. Its deployment waits \
             until it can.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', env: [{name: KEY, value: 'cpln://secret/api.payload'}]}
",
        change: ("  type: standard\n", "  type: standard\n  identityLink: //identity/api\n"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(first) = super::secrets_read(workload).next() else { return };
    if !workload.get("spec.identityLink").is_filled() {
        let help = "set `spec.identityLink`, and add a policy that gives that identity `reveal` on the secret";
        report.add(first.at, format!("the workload has no identity to read {} with", first.target), help);
    }
}
