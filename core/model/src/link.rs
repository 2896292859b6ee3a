//! Which resource is meant: identities, and the links and URIs that name them.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::kind::{Kind, Scope};

const ESCAPED_IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Stands for the GVC of a resource that is only checked, and whose GVC is given when it is applied.
pub const UNSTATED_GVC: &str = "(any)";

/// The identity of a resource.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ResourceId {
    /// Its kind.
    pub kind: &'static Kind,
    /// Its org. Empty only when the `cpln` form, which names none, is printed or checked.
    pub org: String,
    /// Its GVC, exactly when the kind is GVC-scoped.
    pub gvc: Option<String>,
    /// Its name in the API.
    pub name: String,
}

impl ResourceId {
    /// The URL path of the collection that holds it.
    pub fn collection_path(&self) -> String {
        collection_path(self.kind, &self.org, self.gvc.as_deref())
    }

    /// Its URL path, which is also its long link.
    pub fn path(&self) -> String {
        format!("{}/{}", self.collection_path(), segment(&self.name))
    }

    /// Its GVC, if it has one and that is known.
    pub fn stated_gvc(&self) -> Option<&str> {
        self.gvc.as_deref().filter(|gvc| *gvc != UNSTATED_GVC)
    }

    /// The GVC that holds it.
    pub fn parent(&self) -> Option<ResourceId> {
        Some(ResourceId { kind: Kind::named("gvc")?, org: self.org.clone(), gvc: None, name: self.gvc.clone()? })
    }

    /// The long form of a link written in this resource. Anything but a short link is returned as it is.
    pub fn expand(&self, link: &str) -> String {
        let Some(rest) = link.strip_prefix("//") else { return link.to_owned() };
        let kind = rest.split('/').next().and_then(Kind::named);
        match &self.gvc {
            Some(gvc) if kind.is_some_and(|kind| kind.scope == Scope::Gvc) => {
                format!("/org/{}/gvc/{gvc}/{rest}", self.org)
            }
            _ => format!("/org/{}/{rest}", self.org),
        }
    }

    /// The resource that a link, or a URI such as `cpln://secret/NAME.KEY`, written in this resource names.
    pub fn resolve(&self, text: &str) -> Option<ResourceId> {
        let link = match text.strip_prefix("cpln:") {
            Some(link) => link.split('.').next()?,
            None => text,
        };
        let id = match link.strip_prefix("//") {
            Some(short) => ResourceId::in_org(&self.org, short, self.gvc.as_deref())?,
            None => ResourceId::from_long_link(link)?,
        };
        // Its own org may be unstated, and so empty.
        (id.org == self.org || is_addressable(&id.org)).then_some(id)
    }

    /// The resource of this kind that a bare name written in this resource names.
    pub fn resolve_name(&self, kind: &str, name: &str) -> Option<ResourceId> {
        self.resolve(&format!("//{kind}/{name}"))
    }

    /// Reads `/org/ORG[/gvc/GVC][/KIND/NAME]`.
    pub fn from_long_link(link: &str) -> Option<ResourceId> {
        let link = link.strip_prefix("/org/")?;
        match link.split_once('/') {
            Some((org, rest)) => ResourceId::in_org(org, rest, None),
            None => ResourceId::checked(Kind::named("org")?, link, None, link),
        }
    }

    /// Reads `[gvc/GVC/]KIND/NAME`. A kind that needs a GVC and is given none is in `own_gvc`.
    fn in_org(org: &str, path: &str, own_gvc: Option<&str>) -> Option<ResourceId> {
        let mut segments = path.split(['/']);
        let (kind, name, gvc) = match [(); 5].map(|()| segments.next()) {
            [Some(kind), Some(name), None, ..] => (Kind::named(kind)?, name, None),
            [Some("gvc"), Some(gvc), Some(kind), Some(name), None] => (Kind::named(kind)?, name, Some(gvc)),
            _ => return None,
        };
        match (kind.scope, gvc) {
            (Scope::Org, None) => ResourceId::checked(kind, org, None, name),
            (Scope::Gvc, _) => ResourceId::checked(kind, org, Some(gvc.or(own_gvc)?), name),
            _ => None,
        }
    }

    fn checked(kind: &'static Kind, org: &str, gvc: Option<&str>, name: &str) -> Option<ResourceId> {
        if !is_addressable(name) || !gvc.is_none_or(is_addressable) {
            return None;
        }
        Some(ResourceId { kind, org: org.to_owned(), gvc: gvc.map(str::to_owned), name: name.to_owned() })
    }
}

/// `workload prod/api`, or `secret db`.
impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stated_gvc() {
            Some(gvc) => write!(f, "{} {gvc}/{}", self.kind.name, self.name),
            None => write!(f, "{} {}", self.kind.name, self.name),
        }
    }
}

/// The URL path that lists a kind. A GVC-scoped kind without a GVC is listed across the org.
pub fn collection_path(kind: &Kind, org: &str, gvc: Option<&str>) -> String {
    match (kind.scope, gvc) {
        (Scope::Platform, _) => "/org".to_owned(),
        (Scope::Gvc, Some(gvc)) => format!("/org/{}/gvc/{}/{}", segment(org), segment(gvc), kind.name),
        _ => format!("/org/{}/{}", segment(org), kind.name),
    }
}

/// The URL path of an org.
pub fn org_path(org: &str) -> String {
    format!("/org/{}", segment(org))
}

/// Whether a name, put in a URL, can only mean a resource: not a parent path, nor an action such as `-query`.
pub fn is_addressable(name: &str) -> bool {
    !name.is_empty() && !name.starts_with(['.', '-']) && !name.contains(|c: char| c == '/' || c.is_control())
}

fn segment(text: &str) -> impl fmt::Display {
    utf8_percent_encode(text, ESCAPED_IN_SEGMENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(link: &str) -> ResourceId {
        ResourceId::from_long_link(link).unwrap()
    }

    #[test]
    fn links_and_uris_resolve_from_where_they_are_written() {
        let workload = id("/org/o/gvc/g/workload/w");
        for (text, long) in [
            ("//identity/i", "/org/o/gvc/g/identity/i"),
            ("//gvc/other/identity/i", "/org/o/gvc/other/identity/i"),
            ("//gvc/other", "/org/o/gvc/other"),
            ("/org/p/secret/s", "/org/p/secret/s"),
            ("//domain/a.example.com", "/org/o/domain/a.example.com"),
            ("cpln://secret/db.tls.key", "/org/o/secret/db"),
            ("cpln://volumeset/data", "/org/o/gvc/g/volumeset/data"),
        ] {
            assert_eq!(workload.resolve(text).unwrap().path(), long);
        }
        for text in ["cpln://reference/metadata.name", "/org//gvc/g", "/org/../gvc/g"] {
            assert_eq!(workload.resolve(text), None);
        }
        assert_eq!(id("/org/o/policy/p").resolve("//identity/i"), None);
    }

    #[test]
    fn orgs_and_clusters_have_their_own_urls() {
        assert_eq!(id("/org/o").path(), "/org/o");
        assert_eq!(collection_path(Kind::named("Mk8sCluster").unwrap(), "o", None), "/org/o/mk8s");
    }

    #[test]
    fn names_stay_text_in_urls() {
        assert_eq!(id("/org/o/secret/a b?x=1#%2e").path(), "/org/o/secret/a%20b%3Fx%3D1%23%252e");
        for name in ["", "..", "a/b", "-query", "a\n"] {
            assert!(!is_addressable(name), "{name:?}");
        }
    }
}
