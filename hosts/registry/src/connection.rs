//! Reaching one registry, and answering its challenges.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::net::IpAddr;

use http_auth::ChallengeRef;
use reqwest::header::{HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Method, Request, Response, StatusCode, Url};
use serde_json::Value;

use crate::access::{authorization, basic};
use crate::http::{Server, follow};
use crate::reference::{DOCKER_HUB, Reference};
use crate::{Access, RegistryError, logins};

pub struct Connection {
    pub server: Server,
    registry: String,
    /// It ends with `/v2/`.
    root: Url,
    access: Access,
    /// Looked up at the first challenge, since a helper may ask the user.
    login: OnceCell<Option<(String, String)>>,
    /// What last answered a challenge, for each scope.
    granted: RefCell<HashMap<String, HeaderValue>>,
}

impl Connection {
    pub async fn open(registry: &str, access: &Access) -> Result<Connection, RegistryError> {
        if access.is_plain_http {
            return Connection::over("http", registry, access);
        }
        if is_loopback(registry) {
            // As with Docker, a registry on this machine needs no TLS. One that has it refuses a plain request.
            let plain = Connection::over("http", registry, access)?;
            match plain.server.send(Request::new(Method::GET, plain.root.clone()), None).await {
                Ok(answer) if answer.status() != StatusCode::BAD_REQUEST => return Ok(plain),
                Err(error) if !access.configures_tls() => return Err(error),
                _ => {}
            }
        }
        Connection::over("https", registry, access)
    }

    fn over(scheme: &str, registry: &str, access: &Access) -> Result<Connection, RegistryError> {
        let host = if registry == DOCKER_HUB { "registry-1.docker.io" } else { registry };
        let root = Url::parse(&format!("{scheme}://{host}/v2/"));
        let root = root.map_err(|_| RegistryError::BadReference(registry.to_owned()))?;
        Ok(Connection {
            server: Server::new(registry, &root, access)?,
            registry: registry.to_owned(),
            root,
            access: access.clone(),
            login: OnceCell::new(),
            granted: RefCell::default(),
        })
    }

    /// For a path below `/v2/`.
    pub fn request(&self, method: Method, path: &str) -> Request {
        let mut url = self.root.clone();
        url.set_path(&format!("/v2/{path}"));
        Request::new(method, url)
    }

    /// The reply, if it is a success. `subject` is what the request is about.
    pub async fn send(&self, request: Request, subject: &Reference) -> Result<Response, RegistryError> {
        let is_read = [Method::GET, Method::HEAD].contains(request.method());
        let scope = format!("repository:{}:{}", subject.repository, if is_read { "pull" } else { "pull,push" });
        // A link may lead to another server. That gets no credential, and its challenges get no answer.
        let is_own = |url: &Url| url.origin() == self.root.origin();
        let known = self.granted.borrow().get(&scope).filter(|_| is_own(request.url())).cloned();
        let again = request.try_clone().filter(|request| is_own(request.url()));
        let mut response = self.server.send(request, known.as_ref()).await?;
        if let Some(again) = again
            && response.status() == StatusCode::UNAUTHORIZED
            && is_own(response.url())
            && let Some(answer) = self.answer(&response, &scope).await?
        {
            response = self.server.send(again, Some(&answer)).await?;
            self.granted.borrow_mut().insert(scope, answer);
        }
        if response.status().is_success() { Ok(response) } else { Err(self.failure(response, subject).await) }
    }

    async fn answer(&self, refusal: &Response, scope: &str) -> Result<Option<HeaderValue>, RegistryError> {
        let headers = refusal.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|header| header.to_str().ok());
        let mut challenges = headers.flat_map(http_auth::ChallengeParser::new).map_while(Result::ok);
        let login = self.login()?.and_then(basic);
        match challenges.find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer")) {
            Some(challenge) => self.token(&challenge, scope, login).await.map(Some),
            None => Ok(login),
        }
    }

    fn login(&self) -> Result<Option<&(String, String)>, RegistryError> {
        if let Some(login) = self.access.login.as_ref().map(Some).or(self.login.get().map(Option::as_ref)) {
            return Ok(login);
        }
        let stored = logins::stored(&self.registry, self.access.helm_logins.as_deref())?;
        Ok(self.login.get_or_init(|| stored).as_ref())
    }

    /// Trades the login for a token, at the service that the registry names.
    async fn token(
        &self,
        challenge: &ChallengeRef<'_>,
        scope: &str,
        login: Option<HeaderValue>,
    ) -> Result<HeaderValue, RegistryError> {
        let parameter = |name: &str| {
            let found = challenge.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let url = parameter("realm").and_then(|realm| follow(&self.root, &realm));
        let mut url = url.ok_or_else(|| RegistryError::BadLink(self.registry.clone()))?;
        url.query_pairs_mut().extend_pairs(parameter("service").map(|service| ("service", service)));
        for scope in parameter("scope").as_deref().unwrap_or(scope).split_whitespace() {
            url.query_pairs_mut().append_pair("scope", scope);
        }
        let response = self.server.send(Request::new(Method::GET, url), login.as_ref()).await?;
        match response.status() {
            status if status.is_success() => {}
            status if status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS => return Err(self.refusal()),
            status => return Err(self.server.fault(format!("its token service answered {status}"))),
        }
        let reply: Value = serde_json::from_slice(&self.server.body(response).await?).unwrap_or_default();
        let token =
            ["token", "access_token"].iter().find_map(|key| reply[key].as_str().filter(|text| !text.is_empty()));
        let value = token.and_then(|token| authorization("Bearer", token));
        value.ok_or_else(|| self.server.fault("its token service gave no token"))
    }

    /// The registry's own words are left out, since they may repeat what it was sent.
    async fn failure(&self, response: Response, subject: &Reference) -> RegistryError {
        let status = response.status();
        let body = self.server.body(response).await.unwrap_or_default();
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        let is_code = |code: &&str| code.len() < 40 && code.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        match (status.as_u16(), reply["errors"][0]["code"].as_str().filter(is_code)) {
            (401 | 403, _) | (_, Some("DENIED")) => self.refusal(),
            (404, _) | (_, Some("MANIFEST_UNKNOWN" | "NAME_UNKNOWN")) => RegistryError::NotFound(subject.to_string()),
            (_, Some(code)) => self.server.fault(format!("it answered {status} ({code})")),
            (_, None) => self.server.fault(format!("it answered {status}")),
        }
    }

    fn refusal(&self) -> RegistryError {
        let registry = self.registry.clone();
        match self.access {
            Access { login: Some(_), .. } => RegistryError::LoginRefused(registry),
            Access { helm_logins: Some(_), .. } => RegistryError::Unauthorized { registry, knows_helm: true },
            _ => RegistryError::Unauthorized { registry, knows_helm: false },
        }
    }
}

fn is_loopback(registry: &str) -> bool {
    let host = registry.rsplit_once(':').filter(|_| !registry.ends_with(']')).map_or(registry, |(host, _)| host);
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_tls() {
        assert!(["localhost", "localhost:5000", "127.0.0.1:5000", "[::1]", "[::1]:5000"].into_iter().all(is_loopback));
        assert!(!["localhost.example.com", "127.0.0.1.example.com:5000", "10.0.0.1"].into_iter().any(is_loopback));
    }
}
