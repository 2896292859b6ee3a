//! What a path refers to.

use crate::address::{Address, Collection};
use crate::kind::Kind;

pub(super) enum Route {
    Discovery,
    Collection(Collection),
    Query(Collection),
    Invite(Collection),
    Item(Address),
    Reveal(Address),
    AddKey(Address),
    /// Those of a workload, or the one in a location.
    Deployments(Address, Option<String>),
    /// Those of a workload, or the one with an id.
    Commands(Address, Option<String>),
    Logs {
        org: String,
    },
}

impl Route {
    pub(super) fn parse(path: &str) -> Option<Route> {
        let decoded: Vec<String> = path.strip_prefix('/')?.split_terminator('/').map(decode).collect::<Option<_>>()?;
        let segments: Vec<&str> = decoded.iter().map(String::as_str).collect();
        let (org, gvc, kind, rest) = match segments.as_slice() {
            ["discovery"] => return Some(Self::Discovery),
            ["logs", "org", org, "loki", "api", "v1", "query_range"] => {
                return Some(Self::Logs { org: (*org).to_owned() });
            }
            ["org", rest @ ..] if rest.len() <= 1 => (None, None, Kind::Org, rest),
            ["org", org, "gvc", gvc, kind, rest @ ..] => {
                (Some(*org), Some(*gvc), Kind::named(kind).filter(|kind| kind.traits().in_gvc)?, rest)
            }
            ["org", org, kind, rest @ ..] => {
                (Some(*org), None, Kind::named(kind).filter(|kind| *kind != Kind::Org)?, rest)
            }
            _ => return None,
        };
        let collection = Collection { kind, org: org.map(str::to_owned), gvc: gvc.map(str::to_owned) };
        Some(match (kind, rest) {
            (_, []) => Self::Collection(collection),
            (_, ["-query"]) => Self::Query(collection),
            (Kind::User, ["-invite"]) => Self::Invite(collection),
            _ if collection.spans_gvcs() => return None,
            (_, [name]) => Self::Item(collection.item(name)),
            (Kind::Image, parts) => Self::Item(collection.item(&parts.join("/"))),
            (Kind::Workload, [name, "-command"]) => Self::Commands(collection.item(name), None),
            (Kind::Workload, [name, "-command", id]) => Self::Commands(collection.item(name), Some((*id).to_owned())),
            (Kind::Secret, [name, "-reveal"]) => Self::Reveal(collection.item(name)),
            (Kind::ServiceAccount, [name, "-addKey"]) => Self::AddKey(collection.item(name)),
            (Kind::Workload, [name, "deployment"]) => Self::Deployments(collection.item(name), None),
            (Kind::Workload, [name, "deployment", location]) => {
                Self::Deployments(collection.item(name), Some((*location).to_owned()))
            }
            _ => return None,
        })
    }

    /// The org and the GVC that the path goes through.
    pub(super) fn scope(&self) -> Option<(&str, Option<&str>)> {
        match self {
            Self::Discovery => None,
            Self::Logs { org } => Some((org, None)),
            Self::Collection(collection) | Self::Query(collection) | Self::Invite(collection) => {
                Some((collection.org.as_deref()?, collection.gvc.as_deref()))
            }
            Self::Item(address)
            | Self::Reveal(address)
            | Self::AddKey(address)
            | Self::Deployments(address, _)
            | Self::Commands(address, _) => Some((&address.org, address.gvc.as_deref())),
        }
    }
}

/// Undoes percent-encoding, which the names of users and images need.
pub(crate) fn decode(segment: &str) -> Option<String> {
    let mut pieces = segment.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
