use aileron_model::kind::{Kind, Scope};

use crate::prelude::*;
use crate::spelling::nearest;

pub static RULE: Rule = Rule {
    name: "malformed-link",
    level: Level::Warning,
    kinds: &[],
    summary: "A link names no resource.",
    reason: "A link is `//KIND/NAME`, `//gvc/GVC/KIND/NAME` or the same after `/org/ORG`. The platform probably \
             refuses a bare name.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  pullSecretLinks: [registry]
",
        change: ("[registry]", "[//secret/registry]"),
    },
    check: Check::Field(Selector::Link, check),
};

fn check(visit: &Visit, report: &mut Report) {
    check_uri(visit, report);
    let Some((link, kinds)) = visit.link() else { return };
    // `cpln://internal/keda` is a caller too, and a missing GVC has rules of its own.
    let is_exempt = link.starts_with("cpln://internal/") || super::other_kind(link).is_some() || super::lacks_gvc(link);
    if is_exempt || link.starts_with('/') && visit.manifest.resolve(visit.at).is_some() {
        return;
    }
    let kind = kinds.first().copied().unwrap_or("KIND");
    let gvc = if Kind::named(kind).is_some_and(|kind| kind.scope == Scope::Gvc) { "gvc/GVC/" } else { "" };
    report.add(visit.at, format!("{} is not a link to a resource", visit.at), format!("write `//{gvc}{kind}/NAME`"));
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
