//! Files from a chart repository's web server.

use reqwest::{Client, Url};

use crate::connection::{SILENCE, block_on, other};
use crate::{LARGEST, RegistryError};

/// A URL as messages may show it: without credentials, or a query that may hold some.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// The body at `url`. Its user and password, if it has them, do not follow a redirect to another server.
pub fn download(url: &Url) -> Result<Vec<u8>, RegistryError> {
    let name = shown(url);
    block_on(&name, async || {
        let failed = |error: reqwest::Error| other(&name, &error.without_url());
        let client =
            Client::builder().connect_timeout(SILENCE).read_timeout(SILENCE).https_only(url.scheme() == "https");
        let mut response = client.build().map_err(failed)?.get(url.clone()).send().await.map_err(failed)?;
        if !response.status().is_success() {
            return Err(RegistryError::Other {
                registry: name.clone(),
                cause: format!("the server answered {}", response.status()),
            });
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST {
                return Err(RegistryError::TooLarge);
            }
        }
        Ok(body)
    })
}
