//! Copying what the platform says of a resource into a Secret or ConfigMap beside its object.

use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::Pass;
use super::object::OUTPUT_OF;
use super::status::{Report, State};
use super::sync::Halt;
use crate::json::{list, text};
use crate::modes::Management;
use crate::platform::cluster::{self, Address, Interrupt};
use crate::reconcile::{Failure, Method, Request};
use crate::tags::{self, DirectiveError, EXPORT, EXPORT_TO};
use crate::translate::names;

/// Stands for a key that is made for the export.
const NEW_KEY: &str = "new-key";

/// What an object's annotations ask for.
#[derive(Debug)]
pub(crate) struct Export {
    is_secret: bool,
    name: String,
    /// Each key, with its source.
    entries: Vec<(String, String)>,
}

impl Export {
    pub fn read(fields: &Object, kind: &Kind) -> Result<Option<Export>, DirectiveError> {
        let refuse = |key, expected| DirectiveError::BadValue {
            key,
            value: json!(tags::get(fields, key)).to_string(),
            expected,
        };
        let [target, entries] = [EXPORT_TO, EXPORT].map(|key| tags::get(fields, key).map(tags::as_text));
        if target.is_none() && entries.is_none() {
            return Ok(None);
        }
        let (is_secret, name) = match target.as_deref().and_then(|it| it.split_once('/')) {
            Some((sort @ ("secret" | "configmap"), name)) if names::is_object_name(name) => {
                (sort == "secret", name.to_owned())
            }
            _ => return Err(refuse(EXPORT_TO, "`secret/NAME` or `configmap/NAME`")),
        };
        let entry = |entry: &str| {
            let (key, source) = entry.split_once('=').map(|(key, source)| (key.trim(), source.trim()))?;
            let is_known = source.starts_with("status.") || source == NEW_KEY && kind.name == "serviceaccount";
            (names::is_secret_key(key) && is_known).then(|| (key.to_owned(), source.to_owned()))
        };
        let entries: Option<Vec<_>> = entries.unwrap_or_default().split(',').map(entry).collect();
        let entries = entries.ok_or_else(|| {
            refuse(EXPORT, "a list such as `url=status.endpoint` or, for a service account, `token=new-key`")
        })?;
        if !is_secret
            && entries.iter().any(|(_, source)| source == NEW_KEY || below_returned_once(source, kind).is_some())
        {
            return Err(refuse(EXPORT_TO, "`secret/NAME`, since a credential is exported"));
        }
        Ok(Some(Export { is_secret, name, entries }))
    }
}

/// The rest of the pointer to a source that only the reply to the resource's creation had.
fn below_returned_once(source: &str, kind: &Kind) -> Option<String> {
    Some(pointer(source).strip_prefix(kind.returned_once?)?.to_owned())
}

fn pointer(source: &str) -> String {
    format!("/{}", source.replace(['.', '['], "/").replace(']', ""))
}

impl From<Interrupt> for Halt {
    fn from(interrupt: Interrupt) -> Halt {
        match interrupt {
            Interrupt::Send(request) => Halt::Send(request),
            Interrupt::Report(report) => Halt::Report(Report { reason: "ExportFailed", ..report }),
        }
    }
}

impl Pass<'_> {
    /// A field that the platform has not filled in yet has no key.
    pub(super) fn export(&mut self, export: &Export, id: &ResourceId) -> Result<(), Halt> {
        let (object, kind) = (&self.subject.object, if export.is_secret { "Secret" } else { "ConfigMap" });
        let namespace = text(&object["metadata"]["namespace"]);
        let address = Address::core(kind, namespace, &export.name);
        let existing = cluster::get(&mut self.api, &address)?;
        if existing.as_ref().is_some_and(|it| !cluster::is_controlled_by(it, object)) {
            let message = format!("the {kind} {} exists, and is not this object's", export.name);
            return Err(Halt::Report(Report::new(State::Contested, "ExportFailed", message)));
        }
        let mut target = existing.clone().unwrap_or_else(|| {
            let metadata = json!({"name": export.name, "ownerReferences": [cluster::owner_reference(object)]});
            json!({"apiVersion": "v1", "kind": kind, "metadata": metadata})
        });
        let encode =
            |text: &str| Value::from(if export.is_secret { BASE64_STANDARD.encode(text) } else { text.to_owned() });
        let (mut data, mut new_keys) = (Object::new(), Vec::new());
        for (key, source) in &export.entries {
            let value = match (below_returned_once(source, id.kind), target["data"].get(key)) {
                (_, Some(kept)) if source == NEW_KEY => Some(kept.clone()),
                _ if source == NEW_KEY => {
                    new_keys.push(key);
                    None
                }
                (Some(rest), kept) => self
                    .saved_output()?
                    .pointer(&rest)
                    .filter(|it| !it.is_null())
                    .map(|it| encode(&tags::as_text(it)))
                    .or(kept.cloned()),
                _ => json!({"status": self.platform_status})
                    .pointer(&pointer(source))
                    .map(|it| encode(&tags::as_text(it))),
            };
            data.extend(value.map(|value| (key.clone(), value)));
        }
        // It is written before a key is made too, which shows that the key can be stored.
        if existing.is_none() || target["data"].as_object().unwrap_or(&Object::new()) != &data {
            target["data"] = data.clone().into();
            target = cluster::save(&mut self.api, &address, target)?;
        }
        for key in new_keys {
            data.insert(
                key.clone(),
                encode(&self.new_key(id, &format!("aileron: {namespace}/{}/{key}", export.name))?),
            );
            target["data"] = data.clone().into();
            target = cluster::save(&mut self.api, &address, target)?;
            self.event(
                false,
                "Exported",
                format!("made a key for {}, and put it in the Secret {}", id.path(), export.name),
            );
        }
        Ok(())
    }

    /// What was returned once, from the newest Secret that it was saved in.
    pub(super) fn saved_output(&mut self) -> Result<Value, Halt> {
        let metadata = &self.subject.object["metadata"];
        let (namespace, uid) = (text(&metadata["namespace"]), &metadata["uid"]);
        let saved = cluster::list(
            &mut self.api,
            &Address::core("Secret", namespace, ""),
            &format!("labelSelector={OUTPUT_OF}%3D{}", text(uid)),
        )?;
        let newest = saved.iter().max_by_key(|it| text(&it["metadata"]["creationTimestamp"]));
        Ok(newest
            .and_then(|it| serde_json::from_slice(&cluster::entry(it, "bootstrapConfig.json", true)?).ok())
            .unwrap_or_default())
    }

    /// An earlier key of this description is in no Secret any more, and is revoked.
    fn new_key(&mut self, id: &ResourceId, description: &str) -> Result<String, Halt> {
        if self.subject.modes.management() != Management::Full {
            let message = "making a key is a write, which needs the management mode `full`";
            return Err(Halt::Report(Report::new(State::Blocked { stalled: true }, "ExportFailed", message)));
        }
        let live = Value::from(self.api.get(id.path())?.ok_or(Halt::Fail(Failure::Vanished))?);
        let lost: Vec<&Value> =
            list(&live["keys"]).iter().filter(|it| it["description"] == description).map(|it| &it["name"]).collect();
        if !lost.is_empty() {
            let revocation = Request::new(Method::Patch, id.path(), Some(json!({"$drop/keys": lost})));
            self.api.send(revocation)?.accepted().map_err(Halt::Fail)?;
        }
        let request =
            Request::new(Method::Post, format!("{}/-addKey", id.path()), Some(json!({"description": description})));
        let made = Value::from(self.api.send(request)?.accepted().map_err(Halt::Fail)?);
        made["key"].as_str().map(str::to_owned).ok_or(Halt::Fail(Failure::Garbled))
    }
}
