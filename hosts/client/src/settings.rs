//! Org, GVC, endpoint and token, resolved as `cpln` does: flag, then variable, then profile.

use url::Url;

use crate::{Credentials, Options, Retry, SettingsError, Token, profile};

pub(crate) const DEFAULT_ENDPOINT: &str = "https://api.cpln.io";
/// The status socket of the default endpoint.
pub const DEFAULT_SOCKET: &str = "wss://workload-status.cpln.io/register";
/// Where `cpln` renews a login.
const DEFAULT_REFRESH_URL: &str = "https://securetoken.googleapis.com/v1/token";

/// What was given on the command line. An empty value counts as none.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Flags {
    pub org: Option<String>,
    pub gvc: Option<String>,
    pub endpoint: Option<String>,
    pub token: Option<String>,
    pub profile: Option<String>,
}

/// A value, and whether a flag gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Setting {
    pub value: String,
    pub from_flag: bool,
}

/// Everything resolved. What only a connection needs is not checked until [`Settings::connection`].
#[derive(Clone)]
pub struct Settings {
    /// The default org.
    pub org: Option<Setting>,
    /// The default GVC.
    pub gvc: Option<Setting>,
    endpoint: Option<String>,
    token: Option<String>,
    refresh_url: Option<String>,
    profile_request: profile::Request,
    profile_login: profile::AuthInfo,
}

impl Settings {
    /// `variable` looks up the environment.
    pub fn resolve(flags: Flags, variable: impl Fn(&str) -> Option<String>) -> Result<Settings, SettingsError> {
        let variable = |name: &str| given(variable(name));
        let either = |flag, name| given(flag).or_else(|| variable(name));
        let profile = profile::load(either(flags.profile, "CPLN_PROFILE"), &variable)?;
        let context = profile.context.unwrap_or_default();
        let setting = |flag: Option<String>, name, stored| {
            let from_flag = given(flag.clone()).is_some();
            either(flag, name).or(given(stored)).map(|value| Setting { value, from_flag })
        };
        Ok(Settings {
            org: setting(flags.org, "CPLN_ORG", context.org),
            gvc: setting(flags.gvc, "CPLN_GVC", context.gvc),
            endpoint: either(flags.endpoint, "CPLN_ENDPOINT"),
            token: either(flags.token, "CPLN_TOKEN"),
            refresh_url: variable("AILERON_REFRESH_URL"),
            profile_request: profile.request.unwrap_or_default(),
            profile_login: profile.auth_info.unwrap_or_default(),
        })
    }

    /// Where to connect, and as whom.
    pub fn connection(&self) -> Result<Options, SettingsError> {
        let stored = given(self.profile_request.endpoint.clone());
        let configured = parse_url(stored.as_deref().unwrap_or(DEFAULT_ENDPOINT), "the profile's endpoint");
        let (endpoint, is_profiles) = match &self.endpoint {
            Some(requested) => {
                let requested = parse_url(requested, "the endpoint")?;
                let is_profiles = configured.is_ok_and(|configured| configured.origin() == requested.origin());
                (requested, is_profiles)
            }
            None => (configured?, true),
        };
        let credentials = match &self.token {
            Some(token) => Credentials::Fixed(Token::new(token)?),
            None => self.profile_credentials()?,
        };
        if self.token.is_none() && !is_profiles {
            let configured = stored.unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
            let requested = endpoint.origin().ascii_serialization();
            return Err(SettingsError::TokenForAnotherEndpoint { configured, requested });
        }
        let insecure = is_profiles && self.profile_request.insecure == Some(true);
        Ok(Options { endpoint, credentials, insecure, timeout: Options::DEFAULT_TIMEOUT, retry: Retry::default() })
    }

    fn profile_credentials(&self) -> Result<Credentials, SettingsError> {
        let token = given(self.profile_request.token.clone()).or(given(self.profile_login.access_token.clone()));
        let access = Token::new(&token.ok_or(SettingsError::NoToken)?)?;
        let Some(refresh) = given(self.profile_login.refresh_token.clone()) else {
            return Ok(Credentials::Fixed(access));
        };
        let url = parse_url(self.refresh_url.as_deref().unwrap_or(DEFAULT_REFRESH_URL), "AILERON_REFRESH_URL")?;
        Ok(Credentials::Login { access, refresh: Token::new(&refresh)?, refresh_url: url })
    }
}

fn given(value: Option<String>) -> Option<String> {
    value.filter(|value| !value.is_empty())
}

fn parse_url(text: &str, what: &'static str) -> Result<Url, SettingsError> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && [url.password(), url.query(), url.fragment()] == [None; 3]
    };
    Url::parse(text).ok().filter(is_plain).ok_or(SettingsError::BadUrl(what))
}
