//! Which requests a token may make.

use std::str::FromStr;

use axum::http::Method;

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
        // A token may hold an equals sign, and a name may not.
        let (token, gvc) = text.rsplit_once('=').ok_or(GvcTokenError::Syntax)?;
        if token.is_empty() {
            return Err(GvcTokenError::Syntax);
        }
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
            _ => false,
        }
    }
}

pub(crate) struct Tokens {
    /// The token that may do anything. With none, any token may that is not limited.
    pub unlimited: Option<String>,
    pub limited: Vec<GvcToken>,
}

impl Tokens {
    pub(super) fn authorize(&self, token: &str, request: &Request) -> Result<(), Refusal> {
        if request.path == "/discovery" || self.is_unlimited(token) {
            return Ok(());
        }
        if !self.is_limited(token) {
            return Err(Refusal::Unauthorized);
        }
        if self.limited.iter().any(|grant| grant.token == token && grant.allows(request)) {
            return Ok(());
        }
        Err(Refusal::Forbidden(format!("{} {}", request.method, request.path)))
    }

    pub(super) fn is_unlimited(&self, token: &str) -> bool {
        !token.is_empty() && !self.is_limited(token) && self.unlimited.as_deref().is_none_or(|only| only == token)
    }

    fn is_limited(&self, token: &str) -> bool {
        self.limited.iter().any(|grant| grant.token == token)
    }
}
