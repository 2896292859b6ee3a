//! Copying what the platform says of a resource into a Secret or ConfigMap beside its object.

use aileron_manifest::json::list;
use aileron_manifest::modes::Management;
use aileron_manifest::outputs::{Export, NEW_KEY, below_returned_once, pointer};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::api::{Method, Request};
use aileron_reconcile::reconcile::Failure;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::Pass;
use super::object::OUTPUT_OF;
use super::sync::SyncError;
use crate::client::{self, Address};
use crate::meta::{MEMBER_OF, ObjectMeta, title};
use crate::status::{Report, State, stalled};

fn export_failed(report: Report) -> SyncError {
    SyncError::Report(Report { reason: "ExportFailed", ..report })
}

impl Pass<'_> {
    /// Those that were made for an export that no longer asks for them.
    pub(super) async fn revoke_unwanted_keys(
        &mut self,
        Resource { id, fields, .. }: &Resource,
    ) -> Result<(), SyncError> {
        let wanted =
            Export::read(fields, id.kind).ok().flatten().map(|export| self.keys_of(&export)).unwrap_or_default();
        // Revoking is a write, which waits for a mode that allows it.
        if self.managed.modes.management() != Management::Full {
            return Ok(());
        }
        for description in self.record.keys.clone().into_iter().filter(|made| !wanted.contains(made)) {
            self.revoke(id, &description).await?;
            self.remove_from_secret(&description).await?;
            self.record.keys.retain(|made| *made != description);
            self.event(false, "Revoked", format!("revoked the key `{description}` of {}", id.path()));
        }
        Ok(())
    }

    /// The descriptions of the keys that it asks for.
    fn keys_of(&self, export: &Export) -> Vec<String> {
        let keys = export.entries.iter().filter(|(_, source)| source == NEW_KEY);
        keys.map(|(key, _)| self.key_description(export, key)).collect()
    }

    fn key_description(&self, export: &Export, key: &str) -> String {
        format!("aileron: {}/{}/{key}", self.managed.meta().namespace, export.name)
    }

    /// Or else asking for that key again would find the revoked one, and keep it.
    async fn remove_from_secret(&self, description: &str) -> Result<(), SyncError> {
        let [_, name, key] = description.splitn(3, '/').collect::<Vec<_>>()[..] else { return Ok(()) };
        let address = Address::core("Secret", self.managed.meta().namespace, name);
        if let Some(mut secret) = client::get(self.api.host, &address).await.map_err(export_failed)?
            && ObjectMeta::of(&secret).is_owned_by(&self.managed.meta())
            && secret["data"].as_object_mut().and_then(|data| data.shift_remove(key)).is_some()
        {
            client::save(self.api.host, &address, secret).await.map_err(export_failed)?;
        }
        Ok(())
    }

    /// A field that the platform has not filled in yet has no key.
    pub(super) async fn export(&mut self, export: &Export, id: &ResourceId) -> Result<(), SyncError> {
        let (object, kind) = (&self.managed.object, if export.is_secret { "Secret" } else { "ConfigMap" });
        let namespace = self.managed.meta().namespace;
        let address = Address::core(kind, namespace, &export.name);
        let existing = client::get(self.api.host, &address).await.map_err(export_failed)?;
        if existing.as_ref().is_some_and(|target| !ObjectMeta::of(target).is_member_of(object)) {
            let message = format!("the {kind} {} exists, and is not this object's", export.name);
            return Err(SyncError::Report(Report::new(State::Contested, "ExportFailed", message)));
        }
        let empty = || json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": export.name}});
        let mut target = existing.clone().unwrap_or_else(empty);
        if ObjectMeta::of(&target).owner_references.is_empty() {
            target["metadata"]["ownerReferences"] = json!([client::owner_reference(object)]);
        }
        target["metadata"]["annotations"][MEMBER_OF] = title(object).into();
        for description in self.keys_of(export) {
            if !self.record.keys.contains(&description) {
                self.record.keys.push(description);
            }
        }
        let encode =
            |text: &str| Value::from(if export.is_secret { BASE64_STANDARD.encode(text) } else { text.to_owned() });
        let (mut data, mut new_keys, status) = (Object::new(), Vec::new(), json!({"status": self.platform_status}));
        for (key, source) in &export.entries {
            let value = match (below_returned_once(source, id.kind), target["data"].get(key)) {
                (_, Some(kept)) if source == NEW_KEY => Some(kept.clone()),
                _ if source == NEW_KEY => {
                    new_keys.push(key);
                    None
                }
                (Some(rest), kept) => match self.saved_output().await?.pointer(&rest) {
                    None | Some(Value::Null) => kept.cloned(),
                    Some(saved) => Some(encode(&tags::as_text(saved))),
                },
                _ => status.pointer(&pointer(source)).map(|field| encode(&tags::as_text(field))),
            };
            if let Some(value) = value {
                data.insert(key.clone(), value);
            }
        }
        // It is written before a key is made too, which shows that the key can be stored.
        if existing.is_none_or(|old| old != target) || target["data"].as_object().unwrap_or(&Object::new()) != &data {
            target["data"] = data.clone().into();
            target = client::save(self.api.host, &address, target).await.map_err(export_failed)?;
        }
        for key in new_keys {
            let made = self.new_key(id, &self.key_description(export, key)).await?;
            data.insert(key.clone(), encode(&made));
            target["data"] = data.clone().into();
            target = client::save(self.api.host, &address, target).await.map_err(export_failed)?;
            let message = format!("made a key for {}, and put it in the Secret {}", id.path(), export.name);
            self.event(false, "Exported", message);
        }
        Ok(())
    }

    /// What was returned once, from the newest Secret that it was saved in.
    pub(super) async fn saved_output(&self) -> Result<Value, SyncError> {
        let meta = self.managed.meta();
        let query = format!("labelSelector={OUTPUT_OF}%3D{}", meta.uid.unwrap_or_default());
        let secrets = Address::core("Secret", meta.namespace, "");
        let saved = client::list(self.api.host, &secrets, &query).await.map_err(export_failed)?;
        let newest = saved.iter().max_by_key(|secret| ObjectMeta::of(secret).creation_timestamp);
        let json = newest.and_then(|secret| client::entry(secret, "bootstrapConfig.json", true));
        Ok(serde_json::from_slice(&json.unwrap_or_default()).unwrap_or_default())
    }

    /// An earlier key of this description is in no Secret any more, and is revoked.
    async fn new_key(&self, id: &ResourceId, description: &str) -> Result<String, SyncError> {
        if self.managed.modes.management() != Management::Full {
            let message = "making a key is a write, which needs the management mode `full`";
            return Err(SyncError::Report(stalled("ExportFailed", message)));
        }
        self.revoke(id, description).await?;
        let request =
            Request::new(Method::Post, format!("{}/-addKey", id.path()), Some(json!({"description": description})));
        let made = Value::from(self.api.send(request).await?.accepted()?);
        made["key"].as_str().map(str::to_owned).ok_or(SyncError::Fail(Failure::Garbled))
    }

    async fn revoke(&self, id: &ResourceId, description: &str) -> Result<(), Failure> {
        let live = Value::from(self.api.get(id.path()).await?.ok_or(Failure::Vanished)?);
        let made = list(&live["keys"]).iter().filter(|key| key["description"] == description);
        let names: Vec<&Value> = made.map(|key| &key["name"]).collect();
        if !names.is_empty() {
            let revocation = Request::new(Method::Patch, id.path(), Some(json!({"$drop/keys": names})));
            self.api.send(revocation).await?.accepted()?;
        }
        Ok(())
    }
}
