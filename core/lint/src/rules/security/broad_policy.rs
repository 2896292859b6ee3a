use crate::prelude::*;

const WIDE: [&str; 8] = ["manage", "edit", "delete", "reveal", "exec", "connect", "addKey", "impersonate"];

pub static RULE: Rule = Rule {
    name: "broad-policy",
    level: Level::Off,
    kinds: &["policy"],
    summary: "A policy gives a wide permission on every resource of a kind.",
    reason: "`target: all` also covers what is made later. A permission is wide if it changes or deletes resources, \
             reveals secrets, runs commands or acts as someone else. A `targetQuery` with no terms is \
             left to `empty-query`, which is on by default.",
    example: Example {
        wrong: "
kind: policy
name: api
targetKind: secret
target: all
bindings: [{permissions: [reveal], principalLinks: [//gvc/prod/identity/api]}]
",
        change: ("target: all", "targetLinks: [//secret/api]"),
    },
    check: Check::Resource(check),
};

fn check(policy: &Manifest, report: &mut Report) {
    let mut permissions = policy.get("bindings").items().flat_map(|binding| binding.get("permissions").items());
    if policy.get("target").is("all")
        && let Some(wide) = permissions.find(|permission| permission.is_one_of(&WIDE))
    {
        let message = format!("the policy gives {wide} on every resource of the kind {}", policy.get("targetKind"));
        report.add(policy.get("target"), message, "name the resources in `targetLinks`");
    }
}
