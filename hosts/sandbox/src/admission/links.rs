//! Links: those in the `links` list, and the long form in which references are stored.

use serde_json::{Value, json};

use crate::Options;
use crate::address::Address;
use crate::guess::Alternative;
use crate::kind::Kind;

/// Fields that hold links although their names do not end in `Link` or `Links`.
const OTHER_LINK_FIELDS: [&str; 9] = [
    "image",
    "inboundAllowWorkload",
    "ipSet",
    "link",
    "location",
    "secrets",
    "sshPublicKeySecret",
    "sshPublicKeySecrets",
    "userDataSecret",
];

pub(crate) fn standard_links(address: &Address) -> Vec<Value> {
    let mut links = vec![("self", address.to_string())];
    if address.kind != Kind::Org {
        links.push(("org", Address::of_org(&address.org).to_string()));
    }
    links.extend(address.parent_gvc().map(|gvc| ("gvc", gvc.to_string())));
    match address.kind {
        Kind::Gvc => links.extend(Kind::in_gvcs().map(|kind| (kind.name(), address.children(kind).to_string()))),
        Kind::Secret => links.push(("reveal", format!("{address}/-reveal"))),
        Kind::Workload => links.push(("deployment", format!("{address}/deployment"))),
        _ => {}
    }
    links.into_iter().map(|(rel, href)| json!({ "rel": rel, "href": href })).collect()
}

/// Rewrites `//kind/name` as `/org/ORG/kind/name` in an object or a patch. What a link names need not exist.
pub(crate) fn lengthen_links(owner: &Address, object: &mut Value, options: &Options) {
    // The keys of a dictionary secret are the user's, whatever they are called.
    if owner.kind != Kind::Secret {
        lengthen(owner, "", object, options);
    }
}

fn lengthen(owner: &Address, field: &str, value: &mut Value, options: &Options) {
    match value {
        Value::Object(_) if field == "tags" => {}
        Value::Object(fields) => {
            for (key, child) in fields {
                let field = key.split_once('/').filter(|_| key.starts_with('$')).map_or(key.as_str(), |(_, own)| own);
                lengthen(owner, field, child, options);
            }
        }
        Value::Array(items) => {
            for item in items {
                lengthen(owner, field, item, options);
            }
        }
        Value::String(_) if field == "image" && options.chose(Alternative::ImageAsWritten) => {}
        Value::String(link) if holds_links(owner.kind, field) => {
            let Some(short) = link.strip_prefix("//") else { return };
            let kind = short.split_once('/').and_then(|(kind, _)| Kind::named(kind));
            let gvc = if owner.kind == Kind::Gvc { Some(owner.clone()) } else { owner.parent_gvc() };
            *link = match gvc {
                Some(gvc) if kind.is_some_and(|kind| kind.traits().in_gvc) => format!("{gvc}/{short}"),
                _ => format!("/org/{}/{short}", owner.org),
            };
        }
        _ => {}
    }
}

fn holds_links(kind: Kind, field: &str) -> bool {
    field.ends_with("Link")
        || field.ends_with("Links")
        || OTHER_LINK_FIELDS.contains(&field)
        // An IP set names each of its locations by link.
        || (kind == Kind::IpSet && field == "name")
}
