//! The errors that the registry answers with, in the form that the OCI distribution specification gives.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::WWW_AUTHENTICATE;
use axum::response::{IntoResponse, Response};
use serde_json::json;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("log in as <token>, with a valid token as the password")]
    Unauthorized,
    #[error("the token does not allow this repository")]
    Denied,
    #[error("a repository's name must be ORG/NAME, in lowercase")]
    NameInvalid,
    #[error("repository not found")]
    NameUnknown,
    #[error("the tag is not valid")]
    TagInvalid,
    #[error("manifest not found")]
    ManifestUnknown,
    #[error("the manifest is not valid")]
    ManifestInvalid,
    #[error("the manifest names {0}, which the repository does not have")]
    PartMissing(String),
    #[error("blob not found")]
    BlobUnknown,
    #[error("upload not found")]
    UploadUnknown,
    #[error("the chunk does not follow the last one")]
    RangeInvalid,
    #[error("the digest does not match the content")]
    DigestInvalid,
    #[error("the sandbox's registry is full")]
    Full,
    #[error("the request body is too large or incomplete")]
    UnreadableBody,
    #[error("the sandbox's registry does not support this request")]
    Unsupported,
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, code) = match self {
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "UNAUTHORIZED"),
            Self::Denied => (StatusCode::FORBIDDEN, "DENIED"),
            Self::NameInvalid => (StatusCode::BAD_REQUEST, "NAME_INVALID"),
            Self::NameUnknown => (StatusCode::NOT_FOUND, "NAME_UNKNOWN"),
            Self::TagInvalid | Self::ManifestInvalid => (StatusCode::BAD_REQUEST, "MANIFEST_INVALID"),
            Self::ManifestUnknown => (StatusCode::NOT_FOUND, "MANIFEST_UNKNOWN"),
            Self::PartMissing(_) => (StatusCode::BAD_REQUEST, "MANIFEST_BLOB_UNKNOWN"),
            Self::BlobUnknown => (StatusCode::NOT_FOUND, "BLOB_UNKNOWN"),
            Self::UploadUnknown => (StatusCode::NOT_FOUND, "BLOB_UPLOAD_UNKNOWN"),
            Self::RangeInvalid => (StatusCode::RANGE_NOT_SATISFIABLE, "BLOB_UPLOAD_INVALID"),
            Self::DigestInvalid => (StatusCode::BAD_REQUEST, "DIGEST_INVALID"),
            Self::Full | Self::UnreadableBody => (StatusCode::PAYLOAD_TOO_LARGE, "SIZE_INVALID"),
            Self::Unsupported => (StatusCode::METHOD_NOT_ALLOWED, "UNSUPPORTED"),
        };
        let challenge = matches!(self, Self::Unauthorized).then_some([(WWW_AUTHENTICATE, "Basic realm=\"sandbox\"")]);
        let body = json!({ "errors": [{ "code": code, "message": self.to_string() }] });
        (status, challenge, Json(body)).into_response()
    }
}
