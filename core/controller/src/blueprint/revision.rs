//! A Blueprint as it was after one edit, stored in a ConfigMap that never changes.
//!
//! A revision is named by its content. So undoing an edit gives the earlier revision again, and a pin can never mean
//! something else in a rebuilt cluster. A chart that comes from a ConfigMap is part of it, as a copy.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::digest::{digest, digest_of};
use aileron_manifest::translate::names;
use aileron_protocol::operator::ServedKind;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::spec::{Blueprint, PIN};
use crate::client::{self, Address, Age};
use crate::context::ReconcileContext;
use crate::status::{Report, WAITING_FOR_INPUT, invalid, waiting};

const FORMAT_VERSION: u32 = 1;
const ID_DIGITS: usize = 9;
const SPEC_KEY: &str = "revision.json";
const CHART_KEY: &str = "chart.tgz";
/// The keys of a `spec` that change nothing about what an instance becomes.
const NOT_REVISED: [&str; 3] = ["rollout", "version", "otherVersions"];

pub(crate) struct Revision {
    /// Such as `r5d8f7c9b4`. The letter keeps YAML from reading it as a number.
    pub id: String,
    spec: Value,
    archive: Option<Vec<u8>>,
}

impl Revision {
    /// `archive` is the content of its chart's ConfigMap, if it has one.
    pub fn of(blueprint: &Value, archive: Option<Vec<u8>>) -> Revision {
        let mut spec = blueprint["spec"].as_object().cloned().unwrap_or_default();
        spec.retain(|key, value| !NOT_REVISED.contains(&key.as_str()) && !value.is_null());
        let spec = Value::from(spec);
        let chart = archive.as_ref().map(|bytes| digest(&BASE64_STANDARD.encode(bytes)));
        let id = "r".chars().chain(digest_of(json!([spec, chart])).chars().take(ID_DIGITS)).collect();
        Revision { id, spec, archive }
    }
}

pub(crate) fn is_id(text: &str) -> bool {
    let is_digest = |digits: &str| digits.len() == ID_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    text.strip_prefix('r').is_some_and(is_digest)
}

/// The names of its ConfigMap and of its chart's. They are two, since a chart may fill one by itself.
pub(crate) fn config_maps(ServedKind { group, plural, .. }: &ServedKind, id: &str) -> [String; 2] {
    ["revision", "chart"].map(|part| format!("{plural}.{group}.{id}.{part}")).map(|name| names::legal(&name, &name))
}

pub(crate) fn read(config_map: &Value) -> Result<Blueprint, String> {
    let stored: Value = serde_json::from_slice(&client::entry(config_map, SPEC_KEY, false).unwrap_or_default())
        .map_err(|_| "it is damaged")?;
    if stored["formatVersion"] != FORMAT_VERSION {
        return Err("a newer operator wrote it".to_owned());
    }
    Blueprint::read(&stored)
}

impl ReconcileContext<'_> {
    fn revision_addresses(&self, served: &ServedKind, id: &str) -> [Address; 2] {
        config_maps(served, id).map(|name| Address::core("ConfigMap", &self.task.config.namespace, &name))
    }

    pub async fn load_revision(&self, served: &ServedKind, id: &str) -> Result<Option<Blueprint>, Report> {
        let [address, _] = self.revision_addresses(served, id);
        let stored =
            client::read(self.host, &address, Age::Cached).await?.map(|config_map| read(&config_map)).transpose();
        stored.map_err(|cause| invalid(format_args!("the revision in the ConfigMap {}: {cause}", address.name)))
    }

    pub async fn require_revision(&self, served: &ServedKind, id: &str) -> Result<Blueprint, Report> {
        let message = format!("the Blueprint has no revision {id:?}; its status lists those that it has");
        self.load_revision(served, id).await?.ok_or(waiting(WAITING_FOR_INPUT, message))
    }

    /// Unless it is stored already.
    pub async fn store_revision(&self, served: &ServedKind, revision: &Revision) -> Result<(), Report> {
        let ([own, of_chart], mut spec) = (self.revision_addresses(served, &revision.id), revision.spec.clone());
        let mut parts = Vec::new();
        if let Some(archive) = &revision.archive {
            spec["chart"] = json!({"configMap": {"name": of_chart.name, "key": CHART_KEY}});
            parts.push((of_chart, "binaryData", json!({CHART_KEY: BASE64_STANDARD.encode(archive)})));
        }
        parts.push((
            own,
            "data",
            json!({SPEC_KEY: json!({"formatVersion": FORMAT_VERSION, "spec": spec}).to_string()}),
        ));
        for (address, field, data) in parts {
            if client::get(self.host, &address).await?.is_none() {
                let metadata = json!({"name": address.name, "labels": {PIN: revision.id}});
                let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "immutable": true, field: data});
                client::save(self.host, &address, config_map).await?;
            }
        }
        Ok(())
    }

    /// Unless a Release that has outlived its instance still has its chart. Gives whether it is gone.
    pub async fn delete_revision(&self, served: &ServedKind, id: &str) -> Result<bool, Report> {
        let (releases, query) =
            (Address::new(AILERON_API_VERSION, "releases", "", ""), format!("labelSelector={PIN}%3D{id}"));
        if !client::list(self.host, &releases, &query).await?.is_empty() {
            return Ok(false);
        }
        for address in self.revision_addresses(served, id) {
            if let Some(config_map) = client::get(self.host, &address).await? {
                client::delete(self.host, &address, &config_map).await?;
            }
        }
        Ok(true)
    }
}
