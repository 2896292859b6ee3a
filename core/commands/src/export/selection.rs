//! What the arguments of an export name.

use aileron_model::kind::{Kind, Scope};
use aileron_model::link::{ResourceId, is_addressable};
use aileron_protocol::Setting;

use crate::error::ExportError;

pub(super) enum Selection {
    /// An org or a GVC comes with all that is in it.
    Resource(ResourceId),
    /// Without a GVC, in all of them.
    Kind(&'static Kind, Option<String>),
}

/// No links mean the GVC of the flag, or else the org. Only the flag narrows a kind: a default would hide resources.
pub(super) fn select(links: &[String], org: &str, gvc: Option<&Setting>) -> Result<Vec<Selection>, ExportError> {
    let flag = gvc.filter(|gvc| gvc.from_flag).map(|gvc| gvc.value.as_str());
    let everything = [format!("/org/{org}{}", flag.map(|gvc| format!("/gvc/{gvc}")).unwrap_or_default())];
    let read = |link: &String| {
        let refuse = || ExportError::BadLink(link.clone());
        let rest = match link.strip_prefix("/org/").map(|rest| rest.split_once('/').unwrap_or((rest, ""))) {
            Some((other, _)) if other != org => return Err(ExportError::OtherOrg(link.clone(), org.to_owned())),
            Some((_, "")) => {
                return ResourceId::from_long_link(&format!("/org/{org}")).map(Selection::Resource).ok_or_else(refuse);
            }
            Some((_, rest)) => rest,
            None => link.strip_prefix("//").unwrap_or(link),
        };
        let (own_gvc, kind, name) = match rest.split('/').collect::<Vec<_>>()[..] {
            [kind] => (None, kind, None),
            [kind, name] => (None, kind, Some(name)),
            ["gvc", gvc, kind] => (Some(gvc), kind, None),
            ["gvc", gvc, kind, name] => (Some(gvc), kind, Some(name)),
            _ => return Err(refuse()),
        };
        let kind = Kind::named(kind).filter(|kind| own_gvc.is_none() || kind.scope == Scope::Gvc).ok_or_else(refuse)?;
        let default = if name.is_some() { gvc.map(|gvc| gvc.value.as_str()) } else { flag };
        let gvc = own_gvc.or(default).filter(|_| kind.scope == Scope::Gvc);
        match (name, gvc.map(str::to_owned)) {
            _ if ![Some(org), gvc, name].into_iter().flatten().all(is_addressable) => Err(refuse()),
            (Some(_), _) if kind.scope == Scope::Platform => Err(refuse()),
            (None, gvc) => Ok(Selection::Kind(kind, gvc)),
            (Some(_), None) if kind.scope == Scope::Gvc => Err(ExportError::NoGvc(link.clone())),
            (Some(name), gvc) => {
                Ok(Selection::Resource(ResourceId { kind, org: org.to_owned(), gvc, name: name.to_owned() }))
            }
        }
    };
    if links.is_empty() { &everything } else { links }.iter().map(read).collect()
}
