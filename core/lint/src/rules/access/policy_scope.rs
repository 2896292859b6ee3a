use crate::prelude::*;
use crate::spelling::nearest;

const SCOPES: [&str; 3] = ["target", "targetLinks", "targetQuery"];

pub static RULE: Rule = Rule {
    name: "policy-scope",
    level: Level::Warning,
    kinds: &["policy"],
    summary: "A policy does not have exactly one of `target`, `targetLinks` and `targetQuery`.",
    reason: "With none it covers nothing, and the platform may refuse to create it. With `target: all` beside another, \
             it covers more than it seems to.",
    example: Example {
        wrong: "
kind: policy
name: api
targetKind: secret
target: all
targetLinks: [//secret/api]
",
        change: ("target: all\n", ""),
    },
    check: Check::Resource(check),
};

fn check(policy: &Manifest, report: &mut Report) {
    let mut scopes = SCOPES.into_iter().filter(|key| policy.get(key).is_filled());
    match (scopes.next(), scopes.next()) {
        (None, _)
            if !policy.fields.keys().any(|key| !SCOPES.contains(&key.as_str()) && nearest(key, SCOPES).is_some()) =>
        {
            let at = policy.get("targetLinks").or(policy.get("targetKind"));
            report.add(at, "the policy covers no resource", "add `targetLinks`, `targetQuery` or `target: all`");
        }
        (Some(first), Some(second)) => {
            report
                .add(policy.get(second), format!("the policy has both `{first}` and `{second}`"), "keep one")
                .on_key();
        }
        _ => {}
    }
}
