use aileron_model::kind::Kind;

use super::invalid_link::refusal;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "malformed-link",
    level: Level::Warning,
    kinds: &[],
    summary: "A link names no resource.",
    reason: "The platform does not check a policy's targets, or what follows the kind in a link. Such a link is \
             accepted, and leads nowhere. What the platform refuses is an `invalid-link`.",
    example: Example {
        wrong: "
kind: policy
name: readers
targetKind: secret
targetLinks: [registry]
",
        change: ("[registry]", "[//secret/registry]"),
    },
    check: Check::Field(Selector::Link, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some((link, kinds)) = visit.link() else { return };
    let is_sound =
        super::other_kind(link).is_some() || link.starts_with('/') && visit.manifest.resolve(visit.at).is_some();
    let has_own_rule =
        || !kinds.is_empty() && super::lacks_gvc(link) || refusal(visit.manifest.id, link, kinds).is_some();
    if is_sound || has_own_rule() {
        return;
    }
    let kind = kinds.first().copied().or(visit
        .manifest
        .get("targetKind")
        .text()
        .and_then(|name| Some(Kind::named(name)?.name)));
    report.add(visit.at, format!("{} is not a link to a resource", visit.at), super::link_help(kind));
}
