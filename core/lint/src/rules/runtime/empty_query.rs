use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-query",
    level: Level::Warning,
    kinds: &["policy", "group"],
    summary: "A policy's `targetQuery`, or a group's `memberQuery`, has no terms.",
    reason: "Such a query matches everything. The policy covers every resource of its kind in the org, also those made \
             later, whatever `targetLinks` says. That was measured for a policy with `match: all`, and a group's query \
             is likely to do the same.",
    example: Example {
        wrong: "
kind: policy
name: api
targetKind: secret
targetQuery: {spec: {match: all, terms: []}}
bindings: [{permissions: [reveal], principalLinks: [//gvc/prod/identity/api]}]
",
        change: ("terms: []", "terms: [{tag: team, value: shop}]"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let is_policy = manifest.id.kind.name == "policy";
    let query = manifest.get(if is_policy { "targetQuery" } else { "memberQuery" });
    // `target: all` says as much already.
    if !query.is_object() || query.get("spec.terms").is_filled() || manifest.get("target").is("all") {
        return;
    }
    if is_policy {
        let is_kind =
            |text: &&str| (1..32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let kind = manifest.get("targetKind").text().filter(is_kind).unwrap_or("resource of its kind");
        let message = format!("the query has no terms, so the policy will cover every {kind} in the org");
        report.add(query, message, "remove it or give it terms; if that is meant, write `target: all`").on_key();
    } else {
        let message = "the query has no terms, so the group may take in every user of the org";
        report.add(query, message, "remove it, or give it terms").on_key();
    }
}
