//! Tokens, and renewing a login's.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::Value;
use url::Url;

use crate::SettingsError;

/// As in `cpln`: long enough that a token does not expire in mid-command.
const RENEW_BEFORE_EXPIRY: Duration = Duration::from_secs(600);

/// A service account's key or a JWT. It does not print.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

/// How requests are authorised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credentials {
    /// One token, used as it is.
    Fixed(Token),
    /// What `cpln login` stores.
    Login {
        /// A short-lived JWT.
        access: Token,
        /// Buys a new one.
        refresh: Token,
        /// Where it does.
        refresh_url: Url,
    },
}

impl Token {
    /// Takes a token as people paste it: with a line break after it, or `Bearer` before.
    pub fn new(text: &str) -> Result<Token, SettingsError> {
        let token = text.trim().trim_start_matches("Bearer ");
        let is_valid = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        if is_valid { Ok(Token(token.to_owned())) } else { Err(SettingsError::BadToken) }
    }

    /// The token itself, for putting in a request.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// When to renew it, if it is a JWT.
    pub(crate) fn renewal_time(&self) -> Option<SystemTime> {
        let claims = BASE64_URL_SAFE_NO_PAD.decode(self.0.split('.').nth(1)?.trim_end_matches('=')).ok()?;
        let expiry = Duration::from_secs(serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_u64()?);
        SystemTime::UNIX_EPOCH.checked_add(expiry.saturating_sub(RENEW_BEFORE_EXPIRY))
    }
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Token(..)")
    }
}
