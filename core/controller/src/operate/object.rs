//! A Kubernetes object as the operator sees it.

use std::time::{Duration, SystemTime};

use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::claim::Claim;
use super::record::Record;
use super::status::{Report, ready_condition};
use super::validation::{REFUSALS, Validation, ValidationConfig, Violation};
use crate::parse;
use crate::platform::NamespaceConfig;
use aileron_manifest::digest::digest_of;
use aileron_manifest::json::{list, text};
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::owner::Owner;
use aileron_manifest::read::{Unread, read_object};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::API_VERSION;
use aileron_protocol::HostError;

/// Holds an object until its remote resource is dealt with. It is the upstream operator's too.
pub const FINALIZER: &str = "cpln.io/sync-protection";
/// On the Secret that holds what was returned once, the object's uid.
pub(super) const OUTPUT_OF: &str = "aileron.cpln.io/output-of";
/// On a status object, for the upstream operator's Argo CD health check.
const HEALTH_STATUS: &str = "cpln.io/sync-health-status";
const HEALTH_MESSAGE: &str = "cpln.io/sync-health-message";

/// A custom resource, or a labelled Secret with the status object that holds its status.
#[derive(Debug)]
pub struct ManagedObject {
    /// Null when only a status object is left.
    pub(super) object: Value,
    pub(super) secret_status: Option<Value>,
    /// What it asks for, or what is wrong with it.
    pub(super) resource: Result<Resource, String>,
    /// The digest of the policies that may match it.
    pub(super) policy: Option<String>,
    /// `None` until those have answered.
    pub(super) validation: Option<Validation>,
    /// What an object that cannot be read is meant to be, if that much is clear.
    pub(super) meant: Option<ResourceId>,
    pub(super) owner: Owner,
    pub(super) namespace_config: NamespaceConfig,
    /// Its own, over its namespace's.
    pub(super) modes: Modes,
}

impl ManagedObject {
    /// From JSON as the API server sends it, in the cluster with this id.
    pub fn new(
        object: Option<&str>,
        secret_status: Option<&str>,
        cluster: &str,
        config: &ValidationConfig,
    ) -> Result<ManagedObject, HostError> {
        let json = object.unwrap_or_default().as_bytes();
        let object: Value = parse(object.unwrap_or("null"), "an object")?;
        let secret_status: Option<Value> =
            parse(secret_status.unwrap_or("null"), "the object that holds a Secret's status")?;
        let namespace_config = config.namespace_config.clone();
        let name = format!("{}/{}", text(&object["metadata"]["namespace"]), text(&object["metadata"]["name"]));
        let owner = Owner::Object { cluster: cluster.to_owned(), object: name };
        let pinned = Record::read(&secret_status.as_ref().unwrap_or(&object)["status"]["aileron"], &owner).place;
        let resource =
            match (read_object(json, &namespace_config.defaults(pinned.as_ref())), namespace_config.mistake.clone()) {
                (Ok(resource), Some(mistake)) => Err(Unread::Invalid(mistake, Some(Box::new(resource)))),
                (read, _) => read,
            };
        let own_modes = resource
            .as_ref()
            .map_or_else(|_| Modes::read(&object["metadata"]["annotations"]), |it| Modes::of(&it.fields));
        let modes = own_modes.unwrap_or_default().over(&namespace_config.modes);
        let policy = resource.as_ref().ok().and_then(|resource| config.policies.digest(resource));
        let lint = || resource.as_ref().map(|it| Validation::without_policy(it, config)).unwrap_or_default();
        let validation = policy.is_none().then(lint);
        let meant = if let Err(Unread::Invalid(_, Some(partly))) = &resource { Some(partly.id.clone()) } else { None };
        let meant = meant.filter(|id| !id.org.is_empty() && id.gvc.as_deref() == id.stated_gvc());
        let resource = resource.map_err(|cause| cause.to_string());
        Ok(ManagedObject { object, secret_status, resource, policy, validation, meant, owner, namespace_config, modes })
    }

    pub(super) fn is_observer(&self) -> bool {
        self.modes.management() == Management::Observe
    }

    /// Its resource, if the policies have yet to see that. They have no say in deleting.
    pub(super) fn unevaluated(&self) -> Option<&Resource> {
        self.resource.as_ref().ok().filter(|_| self.validation.is_none() && !self.is_terminating())
    }

    pub(super) fn is_waiting_for_policy(&self) -> bool {
        !self.is_terminating() && self.validation.as_ref().is_none_or(Validation::is_waiting)
    }

    /// Whether lint or a policy stops its writes. Until the policies have answered, the last status tells.
    pub(super) fn is_refused(&self) -> bool {
        match &self.validation {
            Some(validation) => validation.refusal().is_some(),
            None => REFUSALS.contains(&text(&ready_condition(self.status())["reason"])),
        }
    }

    pub(super) fn violations(&self) -> Vec<Violation> {
        self.validation.as_ref().map(Validation::violations).unwrap_or_default()
    }

    pub(super) fn is_secret(&self) -> bool {
        self.object["apiVersion"] == "v1"
    }

    fn status_holder(&self) -> &Value {
        if self.is_secret() { self.secret_status.as_ref().unwrap_or(&Value::Null) } else { &self.object }
    }

    pub(super) fn status(&self) -> &Value {
        &self.status_holder()["status"]
    }

    /// Of the object that holds the status. A status object that is still to be made will have 1.
    pub(super) fn generation(&self) -> u64 {
        self.status_holder()["metadata"]["generation"].as_u64().unwrap_or(1)
    }

    /// As the upstream operator counts: a Secret has no generation, so its resource version stands in.
    pub(super) fn upstream_generation(&self) -> u64 {
        if self.is_secret() { self.resource_version().parse().unwrap_or(1) } else { self.generation() }
    }

    fn resource_version(&self) -> &str {
        text(&self.object["metadata"]["resourceVersion"])
    }

    /// Changes whenever what is asked for does, or the policies on it. A digest of a Secret's data could be guessed
    /// from, so it gets none.
    pub(super) fn revision(&self) -> String {
        let written = match &self.resource {
            Ok(resource) if !self.is_secret() => digest_of(without_modes(resource.manifest()).into()),
            _ => self.resource_version().to_owned(),
        };
        self.policy.iter().fold(written, |revision, policy| format!("{revision}+{policy}"))
    }

    pub(super) fn record(&self) -> Record {
        let (status, mut record) = (self.status(), Record::read(&self.status()["aileron"], &self.owner));
        record.inherited |= status["aileron"].is_null() && status["operator"]["lastSyncedGeneration"].is_number();
        record
    }

    /// The resource that it answers for: where it first synced to, or else where it says.
    pub(super) fn place(&self, record: &Record) -> Option<ResourceId> {
        record.place.clone().or_else(|| Some(self.resource.as_ref().ok()?.id.clone()))
    }

    pub(super) fn is_terminating(&self) -> bool {
        self.object["metadata"]["deletionTimestamp"].is_string()
    }

    pub(super) fn is_protected(&self) -> bool {
        has_finalizer(&self.object)
    }

    /// Read from the annotation too, so that it holds for an object that is otherwise invalid.
    pub(super) fn is_kept(&self) -> bool {
        self.object["metadata"]["annotations"][tags::RESOURCE_POLICY] == "keep"
            || self.resource.as_ref().is_ok_and(|resource| tags::is_kept(&resource.fields) == Ok(true))
    }

    /// The modes under which a comparison is made. `keep` is among them, so that it is seen to be live.
    pub(super) fn compared_under(&self) -> Option<String> {
        let words: Vec<String> =
            self.modes.summary().into_iter().chain(self.is_kept().then(|| "keep".to_owned())).collect();
        (!words.is_empty()).then(|| words.join(","))
    }

    pub(super) fn regeneration(&self) -> Option<String> {
        tags::get(&self.resource.as_ref().ok()?.fields, tags::REGENERATE).map(tags::as_text)
    }

    /// Being allowed to write core Secrets must give no power over an org. So a Secret needs an administrator's word,
    /// unless it has synced before. This is as much of that as the object, its namespace and its record show.
    pub(super) fn is_admitted(&self, record: &Record) -> bool {
        let is_namespaces_org = |id: ResourceId| self.namespace_config.org.as_ref() == Some(&id.org);
        !self.is_secret()
            || self.namespace_config.grants.is_some()
            || record.place.is_some()
            || record.inherited
            || self.place(record).or(self.meant.clone()).is_some_and(is_namespaces_org)
    }

    pub(super) fn asks_to_take_over(&self) -> bool {
        self.resource.as_ref().is_ok_and(|resource| tags::takes_over(&resource.fields) == Ok(true))
    }

    pub(super) fn claim(&self, record: &Record) -> Claim {
        let metadata = &self.object["metadata"];
        let is_granted =
            self.place(record).or(self.meant.clone()).is_none_or(|id| self.namespace_config.grant_for(&id).is_ok());
        let stalled = self.resource.is_err() || self.is_refused();
        Claim {
            stalled,
            // The holder must not let go for an object that a guardrail is about to deny.
            taking_over: !stalled
                && self.validation.is_some()
                && self.modes.management() == Management::Full
                && self.asks_to_take_over()
                && record.taken_over_at.is_none(),
            holds: record.id.is_some(),
            taken_over_at: record.taken_over_at,
            created: text(&metadata["creationTimestamp"]).to_owned(),
            object: format!("{}/{}", text(&metadata["namespace"]), text(&metadata["name"])),
            terminating: self.is_terminating(),
            bystander: self.is_observer()
                || !is_granted && record.id.is_none()
                || !self.is_admitted(record) && !record.admitted,
        }
    }

    /// The uid of the Secret that the status object was made for.
    pub(super) fn secret_status_owner(&self) -> Option<&Value> {
        let owners = list(&self.secret_status.as_ref()?["metadata"]["ownerReferences"]);
        owners.iter().find(|owner| owner["kind"] == "Secret").map(|owner| &owner["uid"])
    }

    /// The resource that a status object left without its Secret was still recording.
    pub(super) fn abandoned_place(&self) -> Option<ResourceId> {
        let secret_status = self.secret_status.as_ref().filter(|secret_status| has_finalizer(secret_status))?;
        ResourceId::deserialize(&secret_status["status"]["aileron"]["place"]).ok()
    }

    pub(super) fn secret_status_deleted_at(&self) -> Option<u64> {
        deleted_at(self.secret_status.as_ref()?)
    }

    /// The status object that a Secret should have, unless it has that already.
    pub(super) fn secret_status_to_apply(&self, report: &Report) -> Option<Value> {
        let (metadata, current) = (&self.object["metadata"], self.status_holder());
        let (health, message) = if report.is_trouble() { ("Degraded", &*report.message) } else { ("Healthy", "") };
        let org = text(&metadata["annotations"][tags::ORG]);
        let annotations = &current["metadata"]["annotations"];
        let is_current = annotations[HEALTH_STATUS] == health
            && text(&annotations[HEALTH_MESSAGE]) == message.trim()
            && current["org"] == org
            && has_finalizer(current);
        let owner = json!({"apiVersion": "v1", "kind": "Secret", "name": metadata["name"], "uid": metadata["uid"]});
        (self.is_secret() && !is_current).then(|| {
            json!({
                "apiVersion": API_VERSION,
                "kind": "secret",
                "metadata": {
                    "name": metadata["name"],
                    "namespace": metadata["namespace"],
                    "ownerReferences": [owner],
                    "finalizers": [FINALIZER],
                    "annotations": {HEALTH_STATUS: health, HEALTH_MESSAGE: message},
                },
                "org": org,
            })
        })
    }

    pub(super) fn returned_once_in_status(&self) -> Option<&Value> {
        self.object.pointer(Kind::named(text(&self.object["kind"]))?.returned_once?)
    }

    pub(super) fn secret_prefix(&self) -> String {
        format!("{}-bootstrap-", text(&self.object["metadata"]["name"]))
    }

    /// It gets a name of its own, so that no Secret is overwritten, and no owner, since its resource may be kept.
    pub(super) fn secret_holding(&self, value: &Value) -> Value {
        let metadata = &self.object["metadata"];
        let fields = value.as_object().into_iter().flatten().filter(|(_, value)| value.is_string());
        let mut data: Object = fields.map(|(key, value)| (key.clone(), value.clone())).collect();
        data.insert("bootstrapConfig.json".to_owned(), value.to_string().into());
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {
                "generateName": self.secret_prefix(),
                "namespace": metadata["namespace"],
                "labels": {OUTPUT_OF: metadata["uid"]},
            },
            "type": "aileron.cpln.io/output-v1",
            "stringData": data,
        })
    }
}

/// Changing a mode is no edit, which would overwrite the drift that was to be reported.
fn without_modes(mut manifest: Object) -> Object {
    let Some(Value::Object(own)) =
        manifest.get_mut("tags").filter(|own| tags::MODES.iter().any(|key| own.get(key).is_some()))
    else {
        return manifest;
    };
    own.retain(|key, _| !tags::MODES.contains(&key.as_str()));
    if own.is_empty() {
        manifest.shift_remove("tags");
    }
    manifest
}

pub(super) fn deleted_at(object: &Value) -> Option<u64> {
    let time = humantime::parse_rfc3339(object["metadata"]["deletionTimestamp"].as_str()?).ok()?;
    time.duration_since(SystemTime::UNIX_EPOCH).ok().as_ref().map(Duration::as_secs)
}

fn has_finalizer(object: &Value) -> bool {
    list(&object["metadata"]["finalizers"]).iter().any(|finalizer| finalizer == FINALIZER)
}
