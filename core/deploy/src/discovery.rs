//! The services beside the API.

use aileron_manifest::json::text;
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::{Api, Failure};
use serde_json::Value;

/// The URL of one, with no slash at its end.
pub(crate) async fn service(api: Api<'_>, name: &str) -> Result<String, Failure> {
    let discovery = Value::from(api.send(Request::get("/discovery".to_owned())).await?.accepted()?.unwrap_or_default());
    match text(&discovery["endpoints"][name]).trim_end_matches('/') {
        "" => Err(Failure::Unreachable(format!("the endpoint names no service for {name}"))),
        url => Ok(url.to_owned()),
    }
}
