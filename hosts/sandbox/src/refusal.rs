//! The errors that the API answers with.

use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::{RegistryUrl, stamp};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("the token is missing or not valid")]
    Unauthorized,
    #[error("the token does not allow {0}")]
    Forbidden(String),
    #[error("{0} not found")]
    NotFound(String),
    #[error("{0}")]
    NotAllowed(String),
    #[error("{0}")]
    Conflict(String),
    #[error("the request body is too large or incomplete")]
    UnreadableBody,
    #[error("too many requests; slow down")]
    RateLimited,
    #[error("the sandbox cannot ask the registry at {registry}: {reason}")]
    RegistryUnavailable { registry: RegistryUrl, reason: String },
    #[error("\"{field}\" cannot be changed")]
    Immutable { field: &'static str, status: StatusCode },
    #[error("{message}")]
    Injected { message: String, status: StatusCode },
}

impl Refusal {
    pub(crate) fn status(&self) -> StatusCode {
        match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::NotAllowed(_) => StatusCode::METHOD_NOT_ALLOWED,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::UnreadableBody => StatusCode::PAYLOAD_TOO_LARGE,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::RegistryUnavailable { .. } => StatusCode::BAD_GATEWAY,
            Self::Immutable { status, .. } | Self::Injected { status, .. } => *status,
        }
    }

    pub(crate) fn body(&self) -> Value {
        let status = self.status();
        let code = status.canonical_reason().unwrap_or("Error").replace(' ', "");
        json!({ "status": status.as_u16(), "message": self.to_string(), "code": code, "id": stamp::uuid() })
    }
}

/// Refuses with a 400 unless `condition` holds.
pub(crate) fn require(condition: bool, message: impl FnOnce() -> String) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal::Invalid(message())) }
}
