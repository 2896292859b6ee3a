//! Links, and the resources that they name.

mod invalid_link;
mod link_to_other_gvc;
mod link_to_other_org;
mod link_without_gvc;
mod locations;
mod malformed_link;
mod misspelt_location;
mod one_way_ip_set;
mod unresolved_link;
mod wrong_link_kind;

use aileron_model::kind::{Kind, Scope};

use crate::rule::Group;
pub use locations::offered_locations;

pub const GROUP: Group = Group {
    name: "links",
    rules: &[
        &invalid_link::RULE,
        &link_to_other_gvc::RULE,
        &link_to_other_org::RULE,
        &link_without_gvc::RULE,
        &malformed_link::RULE,
        &misspelt_location::RULE,
        &one_way_ip_set::RULE,
        &unresolved_link::RULE,
        &wrong_link_kind::RULE,
    ],
};

/// Whether this is a short link to something in a GVC, with no GVC in it.
pub(super) fn lacks_gvc(link: &str) -> bool {
    let kind = link.strip_prefix("//").and_then(|rest| Kind::named(rest.split_once('/')?.0));
    kind.is_some_and(|kind| kind.scope == Scope::Gvc)
}

/// How to write a link to this kind.
fn link_help(kind: Option<&str>) -> String {
    let gvc = if kind.and_then(Kind::named).is_some_and(|kind| kind.scope == Scope::Gvc) { "gvc/GVC/" } else { "" };
    format!("write `//{gvc}{}/NAME`", kind.unwrap_or("KIND"))
}

/// The kind of a link to something that the API has and no manifest can define.
fn other_kind(link: &str) -> Option<&'static str> {
    const KINDS: [&str; 7] = ["user", "image", "quota", "task", "dbcluster", "memcachecluster", "spicedbcluster"];
    let rest = link.strip_prefix("//").or_else(|| Some(link.strip_prefix("/org/")?.split_once('/')?.1))?;
    KINDS.into_iter().find(|kind| rest.split_once('/').is_some_and(|(first, _)| first == *kind))
}
