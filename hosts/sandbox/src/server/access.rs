//! Which requests a token may make.

use std::str::FromStr;

use axum::http::Method;

use super::STATUS_SOCKET_PATH;
use crate::api::Request;
use crate::kind::Kind;
use crate::refusal::Refusal;

/// A token that is limited to one GVC, written `TOKEN=GVC`.
#[derive(Clone, Debug)]
pub struct GvcToken {
    token: String,
    gvc: String,
}

/// Why a text is not a [`GvcToken`].
#[derive(Debug, thiserror::Error)]
pub enum GvcTokenError {
    /// The token or the equals sign is missing.
    #[error("expected TOKEN=GVC")]
    Syntax,
    /// No GVC could have this name.
    #[error("'{0}' is not a valid name for a GVC")]
    InvalidGvc(String),
}

impl FromStr for GvcToken {
    type Err = GvcTokenError;

    fn from_str(text: &str) -> Result<Self, GvcTokenError> {
        let (token, gvc) = token_and_name(text).ok_or(GvcTokenError::Syntax)?;
        if !Kind::Gvc.traits().naming.allows(gvc) {
            return Err(GvcTokenError::InvalidGvc(gvc.to_owned()));
        }
        Ok(Self { token: token.to_owned(), gvc: gvc.to_owned() })
    }
}

impl GvcToken {
    fn allows(&self, request: &Request) -> bool {
        let segments: Vec<&str> = request.path.split_terminator('/').collect();
        match segments.as_slice() {
            ["", "org", _, "gvc", gvc] => *gvc == self.gvc && request.method == Method::GET,
            ["", "org", _, "gvc", gvc, ..] => *gvc == self.gvc,
            ["", "v2"] => true,
            _ => false,
        }
    }
}

/// A token that is limited to one org, written `TOKEN=ORG`.
#[derive(Clone, Debug)]
pub struct OrgToken {
    token: String,
    org: String,
}

/// Why a text is not an [`OrgToken`].
#[derive(Debug, thiserror::Error)]
pub enum OrgTokenError {
    /// The token or the equals sign is missing.
    #[error("expected TOKEN=ORG")]
    Syntax,
    /// No org could have this name.
    #[error("'{0}' is not a valid name for an org")]
    InvalidOrg(String),
}

impl FromStr for OrgToken {
    type Err = OrgTokenError;

    fn from_str(text: &str) -> Result<Self, OrgTokenError> {
        let (token, org) = token_and_name(text).ok_or(OrgTokenError::Syntax)?;
        if !Kind::Org.traits().naming.allows(org) {
            return Err(OrgTokenError::InvalidOrg(org.to_owned()));
        }
        Ok(Self { token: token.to_owned(), org: org.to_owned() })
    }
}

impl OrgToken {
    fn allows(&self, request: &Request) -> bool {
        let segments: Vec<&str> = request.path.split_terminator('/').collect();
        match segments.as_slice() {
            ["", "org" | "v2", org, ..] | ["", "logs", "org", org, ..] => *org == self.org,
            ["", "v2"] => true,
            // The socket checks the org of each interest.
            _ => request.path == STATUS_SOCKET_PATH,
        }
    }
}

/// A token may hold an equals sign, and a name may not.
fn token_and_name(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('=').filter(|(token, _)| !token.is_empty())
}

pub(crate) struct Tokens {
    /// The token that may do anything. With none, any token may that is not limited.
    pub unlimited: Option<String>,
    pub for_gvcs: Vec<GvcToken>,
    pub for_orgs: Vec<OrgToken>,
}

impl Tokens {
    pub(super) fn authorize(&self, token: &str, request: &Request) -> Result<(), Refusal> {
        if request.path == "/discovery" || self.is_unlimited(token) {
            return Ok(());
        }
        if !self.is_limited(token) {
            return Err(Refusal::Unauthorized);
        }
        if self.for_gvcs.iter().any(|grant| grant.token == token && grant.allows(request))
            || self.for_orgs.iter().any(|grant| grant.token == token && grant.allows(request))
        {
            return Ok(());
        }
        Err(Refusal::Forbidden(format!("{} {}", request.method, request.path)))
    }

    /// Whether a token may hear of changes in these orgs on the status socket.
    pub(super) fn may_watch<'a>(&self, token: &str, mut orgs: impl Iterator<Item = &'a str>) -> bool {
        let grants = self.for_orgs.iter().filter(|grant| grant.token == token);
        let granted: Vec<&str> = grants.map(|grant| grant.org.as_str()).collect();
        self.is_unlimited(token) || (!granted.is_empty() && orgs.all(|org| granted.contains(&org)))
    }

    fn is_unlimited(&self, token: &str) -> bool {
        !token.is_empty() && !self.is_limited(token) && self.unlimited.as_deref().is_none_or(|only| only == token)
    }

    fn is_limited(&self, token: &str) -> bool {
        self.for_gvcs.iter().any(|grant| grant.token == token) || self.for_orgs.iter().any(|grant| grant.token == token)
    }
}
