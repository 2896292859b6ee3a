//! Why there is no client, or no reply. No message holds a token.

use std::path::PathBuf;

/// Why a request got no usable reply.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("no reply from {origin}: {cause}")]
    Transport { origin: String, cause: String, is_timeout: bool },
    #[error("not sent, since the API has not worked for {0} seconds")]
    Outage(u64),
    #[error("not sent, since the API has answered nothing but 429 for {0} seconds")]
    RateLimited(u64),
    #[error("not sent, since the API has asked for a pause of {0} seconds")]
    LongPause(u64),
    #[error("the status socket's address is not a ws or wss URL")]
    NotASocket,
    #[error("it answered {0}, and did not open a WebSocket")]
    NotUpgraded(u16),
    #[error("{0}")]
    NoClient(String),
    #[error("the endpoint names a service that has no TLS, and the token is not sent there")]
    UnsafeService,
    #[error("a reply is larger than {0} MiB")]
    TooLarge(usize),
    #[error("a list's next page is not on {0}, so it was not followed")]
    ForeignLink(String),
    #[error("a list's pages do not end")]
    EndlessList,
    #[error("a page of a list is not a list")]
    NotAList,
    #[error("the profile's login has expired and could not be renewed ({0}); run `cpln login`")]
    Refresh(String),
}

impl Error {
    /// reqwest's own message names the URL, whose query may hold a key, and hides the cause behind it.
    pub(crate) fn transport(url: &url::Url, error: &reqwest::Error) -> Error {
        let causes = std::iter::successors(std::error::Error::source(error), |cause| cause.source());
        let cause = match causes.last() {
            _ if error.is_timeout() => "timed out".to_owned(),
            Some(cause) => cause.to_string(),
            None => "the request failed".to_owned(),
        };
        Error::Transport { origin: url.origin().ascii_serialization(), cause, is_timeout: error.is_timeout() }
    }
}

/// Why the flags, variables and profile do not make a client.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum SettingsError {
    #[error("there is no profile `{name}` in {}", folder.display())]
    NoSuchProfile { name: String, folder: PathBuf },
    #[error("{}: {cause}", path.display())]
    UnreadableProfile { path: PathBuf, cause: std::io::Error },
    #[error("{}:{line}:{column}: this is not a `cpln` profile", path.display())]
    MalformedProfile { path: PathBuf, line: usize, column: usize },
    #[error("there is no token: set CPLN_TOKEN, run `cpln login`, or try it out with `aileron sandbox -- COMMAND`")]
    NoToken,
    #[error("the token holds characters that a token cannot")]
    BadToken,
    #[error("{0} must be an http or https URL with no user, query or fragment")]
    BadUrl(&'static str),
    #[error("{0} must be the URL of an http or https proxy")]
    BadProxy(&'static str),
    #[error("the profile's token is for {configured}, so it is not sent to {requested}; set CPLN_TOKEN as well")]
    TokenForAnotherEndpoint { configured: String, requested: String },
    #[error("TLS cannot be set up; are the system's CA certificates installed? ({0})")]
    Tls(String),
}
