//! One revision, and the secret that holds it. The format is `cpln helm`'s, at its schema version 4.

use std::io::{Read, Write};

use aileron_manifest::json::{list, text};
use aileron_manifest::release_names::stem;
use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use serde_json::{Value, json};

pub(super) const SCHEMA_VERSION: &str = "4";
/// Among the chart's annotations, which `cpln helm rollback` copies: `apply` made the revision.
pub(super) const APPLIED: &str = "aileron.cpln.io/applied";
/// Version 3 only lacks `labels`.
const READABLE_VERSIONS: [&str; 2] = ["3", SCHEMA_VERSION];
/// Nothing that the revision lists is waiting to be deleted.
const SWEPT: &str = "scanned-for-deletion";
const LARGEST_RECORD: u64 = 128 << 20;
/// Of the part of a record that only Aileron reads.
pub(super) const OWN_VERSION: u32 = 1;

pub(super) const DEPLOYED: &str = "deployed";
pub(super) const FAILED: &str = "failed";
pub(super) const SUPERSEDED: &str = "superseded";
pub(super) const UNINSTALLING: &str = "uninstalling";
pub(super) const UNINSTALLED: &str = "uninstalled";

#[derive(Clone, Debug)]
pub(super) struct Revision {
    /// The secret's.
    pub tags: Object,
    /// Whatever else it holds is kept when it is written again.
    pub body: Value,
}

pub(super) fn secret_id(org: &str, name: String) -> Option<ResourceId> {
    Some(ResourceId { kind: Kind::named("secret")?, org: org.to_owned(), gvc: None, name })
}

impl Revision {
    pub fn read(secret: &Object) -> Option<Revision> {
        let packed = BASE64_STANDARD.decode(secret.get("data")?["payload"].as_str()?).ok()?;
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&packed[..]).take(LARGEST_RECORD).read_to_end(&mut bytes).ok()?;
        let revision =
            Revision { tags: secret.get("tags")?.as_object()?.clone(), body: serde_json::from_slice(&bytes).ok()? };
        let is_sound = READABLE_VERSIONS.contains(&text(&revision.body["schemaVersion"]))
            && revision.body["info"]["resources"].is_array()
            && revision.resources().iter().all(|entry| entry["template"].is_object() && entry["link"].is_string())
            && *secret.get("name")? == revision.secret_name();
        is_sound.then_some(revision)
    }

    pub fn secret(&self) -> Value {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Compression::default());
        let packed =
            packer.write_all(self.body.to_string().as_bytes()).and_then(|()| packer.finish()).unwrap_or_default();
        let mut tags = self.tags.clone();
        let described = [
            ("schemaVersion", self.body["schemaVersion"].clone()),
            ("owner", "cpln".into()),
            ("name", self.release().into()),
            ("version", self.number().into()),
            ("status", self.status().into()),
            ("cpln/cli-generated", true.into()),
            ("cpln/helm", true.into()),
        ];
        tags.extend(described.map(|(key, value)| (key.to_owned(), value)));
        json!({
            "kind": "secret",
            "name": self.secret_name(),
            "description": "Created by cpln, DO NOT MANUALLY EDIT",
            "tags": tags,
            "type": "opaque",
            "data": {"encoding": "base64", "payload": BASE64_STANDARD.encode(packed)},
        })
    }

    pub fn secret_name(&self) -> String {
        format!("{}{}", stem(self.release()), self.number())
    }

    pub fn release(&self) -> &str {
        text(&self.body["name"])
    }

    pub fn number(&self) -> u32 {
        self.body["version"].as_u64().and_then(|number| number.try_into().ok()).unwrap_or_default()
    }

    pub fn status(&self) -> &str {
        text(&self.body["info"]["status"])
    }

    pub fn is_pending(&self) -> bool {
        self.status().starts_with("pending-")
    }

    pub fn chart_name(&self) -> &str {
        text(&self.body["chart"]["metadata"]["name"])
    }

    pub fn is_applied(&self) -> bool {
        !self.body["chart"]["metadata"]["annotations"][APPLIED].is_null()
    }

    /// Each has a `link` and a `template`.
    pub fn resources(&self) -> &[Value] {
        list(&self.body["info"]["resources"])
    }

    /// Aileron's own part, if it has one that this version understands.
    pub fn own(&self, key: &str) -> Option<&str> {
        Some(&self.body["aileron"]).filter(|own| own["version"] == OWN_VERSION)?[key].as_str()
    }

    /// The texts that are secret whichever field they are in.
    pub fn sensitive(&self) -> impl Iterator<Item = &str> {
        list(&self.body["aileron"]["sensitive"]).iter().filter_map(Value::as_str)
    }

    /// What it records of its environment, if it has one.
    pub fn environment(&self) -> Option<&Value> {
        self.body["aileron"].get("environment")
    }

    pub fn is_swept(&self) -> bool {
        self.tags.get(SWEPT).is_some_and(|value| value == "true")
    }

    pub fn set_swept(&mut self, is_swept: bool) {
        self.tags.shift_remove(SWEPT);
        if is_swept {
            self.tags.insert(SWEPT.to_owned(), "true".into());
        }
    }

    /// Sets a field of `info`.
    pub fn note(&mut self, key: &str, value: impl Into<Value>) {
        if let Some(info) = self.body.get_mut("info").and_then(Value::as_object_mut) {
            info.insert(key.to_owned(), value.into());
        }
    }
}
