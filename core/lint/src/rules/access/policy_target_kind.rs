use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-target-kind",
    level: Level::Warning,
    kinds: &["policy"],
    summary: "A policy's target is not of its `targetKind`.",
    reason: "The policy does not cover it.",
    example: Example {
        wrong: "
kind: policy
name: api
targetKind: secret
targetLinks: [//gvc/prod/workload/api]
",
        change: ("//gvc/prod/workload/api", "//secret/api"),
    },
    check: Check::Resource(check),
};

fn check(policy: &Manifest, report: &mut Report) {
    let target_kind = policy.get("targetKind");
    let known = &policy.id.kind.schema().child("targetKind", policy.fields).allowed;
    if !target_kind.is_one_of(known) {
        return;
    }
    for link in policy.get("targetLinks").items() {
        if let Some(target) = policy.resolve(link).filter(|target| !target_kind.is(target.kind.name)) {
            let message = format!("{target} is not of the policy's kind, {target_kind}");
            report.add(link, message, format!("cover it in a policy with `targetKind: {}`", target.kind.name));
        }
    }
}
