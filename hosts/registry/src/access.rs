//! How one server is reached, and who we are to it.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::header::HeaderValue;

/// What a user has said of one server. The login and the client certificate go to that server alone.
#[derive(Clone, Default)]
pub struct Access {
    /// The user and password. Without them, a registry gets those that are stored for it.
    pub login: Option<(String, String)>,
    /// The file in which `helm registry login` stores logins. It is read before Docker's.
    pub helm_logins: Option<PathBuf>,
    /// The authorities, in PEM, that stand in for the system's.
    pub ca_file: Option<PathBuf>,
    /// `ca_file` was given for another server, so the system's authorities count too.
    pub trusts_system: bool,
    /// The client's certificate, in PEM.
    pub cert_file: Option<PathBuf>,
    /// Its key, in PEM.
    pub key_file: Option<PathBuf>,
    /// Any certificate is accepted from the server.
    pub skips_verifying: bool,
    /// A registry is spoken to without TLS.
    pub is_plain_http: bool,
    /// A repository's login and client certificate are also for the servers that its index names.
    pub passes_credentials: bool,
}

impl Access {
    pub(crate) fn configures_tls(&self) -> bool {
        self.ca_file.is_some() || self.cert_file.is_some() || self.skips_verifying
    }

    /// What is left for a server that this one sends us to, such as the store of its blobs.
    pub(crate) fn for_others(&self) -> Access {
        let (ca_file, skips_verifying) = (self.ca_file.clone(), self.skips_verifying);
        Access { ca_file, trusts_system: true, skips_verifying, ..Access::default() }
    }
}

/// The `Authorization` for a login.
pub(crate) fn basic((user, password): &(String, String)) -> Option<HeaderValue> {
    authorization("Basic", &BASE64_STANDARD.encode(format!("{user}:{password}")))
}

pub(crate) fn authorization(scheme: &str, credential: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("{scheme} {credential}")).ok()?;
    value.set_sensitive(true);
    Some(value)
}
