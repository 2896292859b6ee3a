use aileron_model::kind::Kind;

use super::invalid_link::refusal;
use crate::prelude::*;
use crate::spelling::nearest;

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
    check_uri(visit, report);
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

/// Other `cpln://` URIs exist, so only those are judged that were surely meant for a secret or a volume set.
fn check_uri(visit: &Visit, report: &mut Report) {
    if visit.field.uri
        && let Some(rest) = visit.at.text().and_then(|text| text.strip_prefix("cpln://"))
        && let Some(kind) = nearest(rest.split('/').next().unwrap_or_default(), ["secret", "volumeset"])
        && visit.manifest.resolve(visit.at).is_none()
    {
        report.add(visit.at, format!("{} names no resource", visit.at), format!("write `cpln://{kind}/NAME`"));
    }
}
