use aileron_model::link::ResourceId;

use crate::prelude::*;

/// The one caller that is no resource.
const KEDA: &str = "cpln://internal/keda";

pub static RULE: Rule = Rule {
    name: "invalid-link",
    level: Level::Error,
    kinds: &[],
    summary: "A link is not in a form that the platform takes.",
    reason: "A link is `//KIND/NAME`, `//gvc/GVC/KIND/NAME` or the same after `/org/ORG`. The platform refuses a \
             bare name and a capital letter.",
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
    let Some((link, kinds)) = visit.link() else { return };
    if link == KEDA && visit.key == "inboundAllowWorkload" {
        return;
    }
    let at = visit.at;
    match refusal(visit.manifest.id, link, kinds) {
        Some(Refusal::Capitals) => {
            let lower = link.to_lowercase();
            report.add(at, format!("{at} has a capital letter"), format!("write {}", Quoted(&lower)));
        }
        Some(Refusal::Shape) => {
            report.add(at, format!("{at} is not a link to a resource"), super::link_help(kinds.first().copied()));
        }
        Some(Refusal::OtherOrg) | None => {}
    }
}

/// Why the platform refuses a link.
pub(super) enum Refusal {
    Shape,
    Capitals,
    OtherOrg,
}

/// A wrong kind and a missing GVC have rules of their own. A field that takes any kind is plain text to the platform.
pub(super) fn refusal(from: &ResourceId, link: &str, kinds: &[&str]) -> Option<Refusal> {
    if kinds.is_empty() {
        return None;
    }
    let link = link.trim();
    let (org, path) = match (link.strip_prefix("//"), link.strip_prefix("/org/")) {
        (Some(path), _) => (from.org.as_str(), path.trim_matches('/')),
        (_, Some(rest)) => rest.split_once('/').unwrap_or((rest, "")),
        _ => return Some(Refusal::Shape),
    };
    if link.contains(char::is_uppercase) {
        return Some(Refusal::Capitals);
    }
    if !from.org.is_empty() && org != from.org {
        return Some(Refusal::OtherOrg);
    }
    let names_a_kind = match path.split('/').collect::<Vec<_>>()[..] {
        ["gvc", _, kind, name, ref more @ ..] if kinds.contains(&kind) => !name.is_empty() && more.is_empty(),
        [kind, name, ..] => kinds.contains(&kind) && !name.is_empty(),
        _ => false,
    };
    let is_link = names_a_kind || super::lacks_gvc(link) || super::other_kind(link).is_some();
    (!is_link && from.resolve(link).is_none()).then_some(Refusal::Shape)
}
