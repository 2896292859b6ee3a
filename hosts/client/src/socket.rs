//! The status socket's handshake. It is a request like any other, so it has the API's proxy and certificates.

use reqwest::{RequestBuilder, StatusCode, Upgraded, Version, header};
use url::Url;

use crate::client::{CONNECT_TIMEOUT, http_client};
use crate::{Error, Token};

/// The connection to a ws or wss URL, ready for frames. `accept` is what a WebSocket server makes of `key`.
pub async fn open_socket(url: &Url, token: &Token, key: &str, accept: &str) -> Result<Upgraded, Error> {
    let (url, request) = handshake(url.as_str(), key)?;
    let reply = request.bearer_auth(token.expose()).send().await.map_err(|error| Error::transport(&url, &error))?;
    let is_accepted = reply.headers().get(header::SEC_WEBSOCKET_ACCEPT).is_some_and(|value| value == accept);
    if reply.status() != StatusCode::SWITCHING_PROTOCOLS || !is_accepted {
        return Err(Error::NotUpgraded(reply.status().as_u16()));
    }
    reply.upgrade().await.map_err(|error| Error::transport(&url, &error))
}

/// The request, and the http or https URL that it goes to.
pub(crate) fn handshake(url: &str, key: &str) -> Result<(Url, RequestBuilder), Error> {
    let url = Url::parse(&url.replacen("ws", "http", 1)).map_err(|_| Error::NotASocket)?;
    let http = http_client(&url, false, CONNECT_TIMEOUT).map_err(|error| Error::NoClient(error.to_string()))?;
    let request = http.get(url.clone()).version(Version::HTTP_11).header(header::CONNECTION, "upgrade");
    let request = request.header(header::UPGRADE, "websocket").header(header::SEC_WEBSOCKET_VERSION, 13);
    Ok((url, request.header(header::SEC_WEBSOCKET_KEY, key)))
}
