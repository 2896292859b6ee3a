//! Files from a chart repository's web server.

use percent_encoding::percent_decode_str;
use reqwest::{Method, Request, Url};

use crate::access::basic;
use crate::http::{Server, block_on, follow};
use crate::{Access, RegistryError};

/// A URL as messages may show it: without credentials, or a query that may hold some.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// The body at `link`, which may be relative to `base`. `access`, and a user and password in `base`, are for the server
/// of `base`.
pub fn download(base: &Url, link: &str, access: &Access) -> Result<Vec<u8>, RegistryError> {
    let url = follow(base, link).ok_or_else(|| RegistryError::BadLink(shown(base)))?;
    let (name, others) = (shown(&url), access.for_others());
    let is_downgrade = base.scheme() == "https" && url.scheme() == "http";
    let is_own = url.origin() == base.origin() || access.passes_credentials && !is_downgrade;
    let login = access.login.clone().or_else(|| login_in(base)).filter(|_| is_own);
    block_on(&name, async || {
        let server = Server::new(&name, &url, if is_own { access } else { &others })?;
        let response = server.send(Request::new(Method::GET, url), login.as_ref().and_then(basic).as_ref()).await?;
        if !response.status().is_success() {
            return Err(server.fault(format!("the server answered {}", response.status())));
        }
        server.body(response).await
    })
}

fn login_in(url: &Url) -> Option<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let has_login = !url.username().is_empty() || url.password().is_some();
    has_login.then(|| (decoded(url.username()), decoded(url.password().unwrap_or_default())))
}
