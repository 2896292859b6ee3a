//! Where resources and their collections are.

use std::fmt;

use crate::kind::Kind;

/// One resource. Its display is its long link.
///
/// The order of the fields makes every [`Collection`] a contiguous range of addresses.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Address {
    pub kind: Kind,
    pub org: String,
    pub gvc: Option<String>,
    pub name: String,
}

/// The resources of one kind. Only the list of orgs has no org, and an org-wide list has no GVC.
#[derive(Clone, Debug)]
pub(crate) struct Collection {
    pub kind: Kind,
    pub org: Option<String>,
    pub gvc: Option<String>,
}

impl Address {
    pub(crate) fn in_org(kind: Kind, org: &str, name: &str) -> Self {
        Self { kind, org: org.to_owned(), gvc: None, name: name.to_owned() }
    }

    pub(crate) fn of_org(org: &str) -> Self {
        Self::in_org(Kind::Org, org, org)
    }

    pub(crate) fn parent_gvc(&self) -> Option<Address> {
        self.gvc.as_ref().map(|gvc| Self::in_org(Kind::Gvc, &self.org, gvc))
    }

    /// The resources of a kind in the GVC at this address.
    pub(crate) fn children(&self, kind: Kind) -> Collection {
        Collection { kind, org: Some(self.org.clone()), gvc: Some(self.name.clone()) }
    }
}

impl Collection {
    pub(crate) fn item(&self, name: &str) -> Address {
        let org = self.org.as_deref().unwrap_or(name).to_owned();
        Address { kind: self.kind, org, gvc: self.gvc.clone(), name: name.to_owned() }
    }

    pub(crate) fn contains(&self, address: &Address) -> bool {
        address.kind == self.kind
            && self.org.as_ref().is_none_or(|org| *org == address.org)
            && (self.gvc.is_none() || self.gvc == address.gvc)
    }

    pub(crate) fn spans_gvcs(&self) -> bool {
        self.kind.traits().in_gvc && self.gvc.is_none()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, org, gvc, name } = self;
        match gvc {
            _ if *kind == Kind::Org => write!(out, "/org/{org}"),
            Some(gvc) => write!(out, "/org/{org}/gvc/{gvc}/{}/{name}", kind.name()),
            None => write!(out, "/org/{org}/{}/{name}", kind.name()),
        }
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.org, &self.gvc) {
            (None, _) => write!(out, "/org"),
            (Some(org), Some(gvc)) => write!(out, "/org/{org}/gvc/{gvc}/{}", self.kind.name()),
            (Some(org), None) => write!(out, "/org/{org}/{}", self.kind.name()),
        }
    }
}
