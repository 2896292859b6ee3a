//! A resource as it was last allowed, for as long as its object has an edit that is denied.
//!
//! It may hold secret values, and is written without a guardrail's say. So it is a Secret in the operator's namespace,
//! where the object's author can neither read nor change it.

use aileron_manifest::json::text;
use aileron_model::Object;
use aileron_protocol::Host;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::object::ManagedObject;
use crate::client::{self, Address};
use crate::status::Report;

/// With the version of its format.
const TYPE: &str = "aileron.cpln.io/last-allowed-v1";
const KEY: &str = "fields.json";

pub(super) struct Snapshot<'a> {
    host: &'a Host,
    address: Address,
}

impl<'a> Snapshot<'a> {
    /// `namespace` is the operator's.
    pub fn of(host: &'a Host, managed: &ManagedObject, namespace: &str) -> Snapshot<'a> {
        // A Secret's status object may outlive it.
        let uid = managed.secret_status_owner().map(text).or(managed.meta().uid).unwrap_or_default();
        Snapshot { host, address: Address::core("Secret", namespace, &format!("last-allowed.{uid}")) }
    }

    pub async fn load(&self) -> Result<Option<Object>, Report> {
        let secret = client::get(self.host, &self.address).await?.filter(|secret| secret["type"] == TYPE);
        Ok(secret.and_then(|secret| serde_json::from_slice(&client::entry(&secret, KEY, true)?).ok()))
    }

    pub async fn save(&self, fields: &Object) -> Result<(), Report> {
        let (metadata, data) = (json!({"name": self.address.name}), BASE64_STANDARD.encode(json!(fields).to_string()));
        let secret =
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": TYPE, "data": {KEY: data}});
        client::apply(self.host, &self.address, &secret, "").await.map(drop)
    }

    pub async fn discard(&self) -> Result<(), Report> {
        match client::get(self.host, &self.address).await? {
            Some(secret) => client::delete(self.host, &self.address, &secret).await,
            None => Ok(()),
        }
    }
}
