use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "built-in-policy",
    level: Level::Error,
    kinds: &["policy"],
    summary: "A policy is one that comes with the org.",
    reason: "The platform lets nobody create, change or delete those.",
    example: Example {
        wrong: "
kind: policy
name: viewers-secret
origin: builtin
targetKind: secret
target: all
",
        change: ("name: viewers-secret\norigin: builtin", "name: our-secret-viewers"),
    },
    check: Check::Resource(check),
};

fn check(policy: &Manifest, report: &mut Report) {
    let is_built_in_name =
        policy.id.name.split_once('-').is_some_and(|(group, kind)| {
            ["superusers", "viewers"].contains(&group) && policy.get("targetKind").is(kind)
        });
    if is_built_in_name || policy.get("origin").is("builtin") {
        let at = if is_built_in_name { policy.name } else { policy.get("origin") };
        let help = "write a policy of your own, under another name";
        report.add(at, format!("{} is built in, and cannot be changed", policy.id), help);
    }
}
