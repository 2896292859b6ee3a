//! A Kubernetes object as the operator sees it.

use aileron_manifest::digest::digest_of;
use aileron_manifest::json::text;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::owner::Owner;
use aileron_manifest::read::{Unread, read_object};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::HostError;
use aileron_protocol::operator::WatchedObject;
use serde::Deserialize;
use serde_json::{Value, json};

use super::claim::Claim;
use super::record::{Home, Record};
use crate::finalizer::FINALIZER;
use crate::meta::{ObjectMeta, seconds};
use crate::status::{UNCHECKED, ready_condition};
use crate::tenancy::NamespaceConfig;
use crate::validation::{REFUSALS, Validation, ValidationConfig};
use crate::{parse, upstream};

/// On the Secret that holds what was returned once, the object's uid.
pub(crate) const OUTPUT_OF: &str = "aileron.cpln.io/output-of";

/// A custom resource, or a labelled Secret with the status object that holds its status.
#[derive(Debug)]
pub(crate) struct ManagedObject {
    /// Null when only a status object is left.
    pub object: Value,
    pub secret_status: Option<Value>,
    /// What it asks for, or what is wrong with it.
    pub resource: Result<Resource, String>,
    /// The digest of the policies that may match it.
    pub policy: Option<String>,
    /// `None` until those have answered.
    pub validation: Option<Validation>,
    /// Though they deny it, it may be written.
    pub is_let_through: bool,
    /// What an object that cannot be read is meant to be, if that much is clear.
    pub meant: Option<ResourceId>,
    pub owner: Owner,
    pub namespace_config: NamespaceConfig,
    /// Its own, over its namespace's.
    pub modes: Modes,
}

impl ManagedObject {
    pub fn read(watched: WatchedObject) -> Result<(ManagedObject, ValidationConfig), HostError> {
        let WatchedObject { object, secret_status, cluster_id, validation } = watched;
        let config = ValidationConfig::read(validation)?;
        Ok((ManagedObject::new(object.as_deref(), secret_status.as_deref(), &cluster_id, &config)?, config))
    }

    /// From JSON as the API server sends it, in the cluster with this id.
    pub fn new(
        object: Option<&str>,
        status: Option<&str>,
        cluster: &str,
        config: &ValidationConfig,
    ) -> Result<Self, HostError> {
        let json = object.unwrap_or_default().as_bytes();
        let object: Value = parse(object.unwrap_or("null"), "an object")?;
        let secret_status: Option<Value> = parse(status.unwrap_or("null"), "the object that holds a Secret's status")?;
        let namespace_config = config.namespace_config.clone();
        let meta = ObjectMeta::of(&object);
        let owner = Owner::Object { cluster: cluster.to_owned(), object: meta.key() };
        let pinned = Record::read(&secret_status.as_ref().unwrap_or(&object)["status"]["aileron"], &owner).place;
        let resource =
            match (read_object(json, &namespace_config.defaults(pinned.as_ref())), namespace_config.mistake.clone()) {
                (Ok(resource), Some(mistake)) => Err(Unread::Invalid(mistake, Some(Box::new(resource)))),
                (read, _) => read,
            };
        let own_modes = match &resource {
            Ok(resource) => Modes::of(&resource.fields),
            Err(_) => Modes::read(meta.annotations),
        };
        let modes = own_modes.unwrap_or_default().over(&namespace_config.modes);
        let policy = resource.as_ref().ok().and_then(|resource| config.policies.digest(resource));
        let lint = || resource.as_ref().map(|read| Validation::without_policy(read, config)).unwrap_or_default();
        let validation = policy.is_none().then(lint);
        let meant = if let Err(Unread::Invalid(_, Some(partly))) = &resource { Some(partly.id.clone()) } else { None };
        let meant = meant.filter(|id| !id.org.is_empty() && id.gvc.as_deref() == id.stated_gvc());
        let resource = resource.map_err(|cause| cause.to_string());
        Ok(ManagedObject {
            is_let_through: false,
            object,
            secret_status,
            resource,
            policy,
            validation,
            meant,
            owner,
            namespace_config,
            modes,
        })
    }

    pub fn meta(&self) -> ObjectMeta<'_> {
        ObjectMeta::of(&self.object)
    }

    pub fn is_observer(&self) -> bool {
        self.modes.management() == Management::Observe
    }

    /// Its resource, if the policies have yet to see that. They have no say in deleting.
    pub fn unevaluated(&self) -> Option<&Resource> {
        self.resource.as_ref().ok().filter(|_| self.validation.is_none() && !self.is_terminating())
    }

    pub fn is_waiting_for_policy(&self) -> bool {
        !self.is_terminating() && self.validation.as_ref().is_none_or(Validation::is_waiting)
    }

    /// Whether lint or a policy stops its writes. Until the policies have answered, the last status tells.
    pub fn is_refused(&self) -> bool {
        match &self.validation {
            Some(validation) => validation.refusal().is_some(),
            None => REFUSALS.contains(&text(&ready_condition(self.status())["reason"])),
        }
    }

    pub fn is_secret(&self) -> bool {
        self.object["apiVersion"] == "v1"
    }

    pub fn status_holder(&self) -> &Value {
        if self.is_secret() { self.secret_status.as_ref().unwrap_or(&Value::Null) } else { &self.object }
    }

    pub fn status(&self) -> &Value {
        &self.status_holder()["status"]
    }

    /// Of the object that holds the status. A status object that is still to be made will have 1.
    pub fn generation(&self) -> u64 {
        ObjectMeta::of(self.status_holder()).generation.unwrap_or(1)
    }

    /// Changes whenever what is asked for does, or the policies on it. A digest of a Secret's data could be guessed
    /// from, so it gets none.
    pub fn revision(&self) -> String {
        let written = match &self.resource {
            Ok(resource) if !self.is_secret() => digest_of(without_modes(resource).into()),
            _ => self.meta().resource_version.unwrap_or_default().to_owned(),
        };
        self.policy.iter().fold(written, |revision, policy| format!("{revision}+{policy}"))
    }

    /// Whether this revision is of the object as it is, whatever the policies were.
    pub fn is_written_as(&self, revision: Option<&str>) -> bool {
        revision.is_some_and(|revision| revision.split('+').next() == self.revision().split('+').next())
    }

    /// Like a revision, but of the resource as the plugins have left it.
    pub fn digest_of_sent(&self, sent: &Resource) -> String {
        let mut manifest = without_modes(sent);
        if self.is_secret() {
            manifest.insert("data".to_owned(), self.meta().resource_version.into());
        }
        digest_of(manifest.into())
    }

    pub fn home(&self, record: &Record) -> Home {
        let Some(id) = self.target(record) else { return Home::default() };
        let grant = self.namespace_config.grant_for(&id).ok().flatten();
        Home { provider_config: grant.map(|grant| grant.provider.clone()), org: Some(id.org), gvc: id.gvc }
    }

    /// Whether its resource was found to be as it should, and nothing about the object has changed since.
    pub fn is_compared(&self, record: &Record) -> bool {
        record.seen.is_some() && record.revision == Some(self.revision()) && record.modes == self.compared_under()
    }

    /// Whether it was ready when it was last checked.
    pub fn was_ready(&self) -> bool {
        let ready = ready_condition(self.status());
        ready["status"] == "True" || ready["reason"] == UNCHECKED
    }

    pub fn record(&self) -> Record {
        let mut record = Record::read(&self.status()["aileron"], &self.owner);
        record.inherited |= upstream::has_synced(self.status());
        record
    }

    /// The resource that it answers for: where it first synced to, or else where it says.
    pub fn place(&self, record: &Record) -> Option<ResourceId> {
        record.place.clone().or_else(|| Some(self.resource.as_ref().ok()?.id.clone()))
    }

    /// The same or, if it cannot be read, the one that it is meant for.
    pub fn target(&self, record: &Record) -> Option<ResourceId> {
        self.place(record).or_else(|| self.meant.clone())
    }

    pub fn is_terminating(&self) -> bool {
        self.meta().is_terminating()
    }

    pub fn is_protected(&self) -> bool {
        self.meta().has_finalizer(FINALIZER)
    }

    /// The annotation is the way out for an object that cannot be deleted, so it holds whatever else is invalid.
    pub fn is_kept(&self) -> bool {
        self.meta().annotations[tags::RESOURCE_POLICY] == "keep"
            || self.resource.as_ref().is_ok_and(|resource| tags::is_kept(&resource.fields) == Ok(true))
    }

    /// The modes under which a comparison is made. `keep` is among them, so that it is seen to be live.
    pub fn compared_under(&self) -> Option<String> {
        let mut words = Vec::from_iter(self.modes.summary());
        if self.is_kept() {
            words.push("keep".to_owned());
        }
        (!words.is_empty()).then(|| words.join(","))
    }

    pub fn regeneration(&self) -> Option<String> {
        tags::get(&self.resource.as_ref().ok()?.fields, tags::REGENERATE).map(tags::as_text)
    }

    /// Being allowed to write core Secrets must give no power over an org. So a Secret needs an administrator's word,
    /// unless it has synced before. This is as much of that as the object, its namespace and its record show.
    pub fn is_admitted(&self, record: &Record) -> bool {
        let is_namespaces_org = |id: ResourceId| self.namespace_config.org.as_ref() == Some(&id.org);
        !self.is_secret()
            || self.namespace_config.grants.is_some()
            || record.place.is_some()
            || record.inherited
            || self.target(record).is_some_and(is_namespaces_org)
    }

    pub fn asks_to_take_over(&self) -> bool {
        self.resource.as_ref().is_ok_and(|resource| tags::takes_over(&resource.fields) == Ok(true))
    }

    pub fn claim(&self, record: &Record) -> Claim {
        let meta = self.meta();
        let is_granted = self.target(record).is_none_or(|id| self.namespace_config.grant_for(&id).is_ok());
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
            created: meta.creation_timestamp.to_owned(),
            object: meta.key(),
            terminating: meta.is_terminating(),
            bystander: self.is_observer()
                || !is_granted && record.id.is_none()
                || !self.is_admitted(record) && !record.admitted,
        }
    }

    /// The uid of the Secret that the status object was made for.
    pub fn secret_status_owner(&self) -> Option<&Value> {
        let owners = ObjectMeta::of(self.secret_status.as_ref()?).owner_references;
        owners.iter().find(|owner| owner["kind"] == "Secret").map(|owner| &owner["uid"])
    }

    /// The resource that a status object left without its Secret was still recording.
    pub fn abandoned_place(&self) -> Option<ResourceId> {
        let secret_status = self.secret_status.as_ref().filter(|held| ObjectMeta::of(held).has_finalizer(FINALIZER))?;
        ResourceId::deserialize(&secret_status["status"]["aileron"]["place"]).ok()
    }

    pub fn secret_status_deleted_at(&self) -> Option<u64> {
        seconds(ObjectMeta::of(self.secret_status.as_ref()?).deletion_timestamp?)
    }

    pub fn secret_prefix(&self) -> String {
        format!("{}-bootstrap-", self.meta().name)
    }

    /// It gets a name of its own, so that no Secret is overwritten, and no owner, since its resource may be kept.
    pub fn secret_holding(&self, value: &Value) -> Value {
        let fields = value.as_object().into_iter().flatten().filter(|(_, value)| value.is_string());
        let mut data: Object = fields.map(|(key, value)| (key.clone(), value.clone())).collect();
        data.insert("bootstrapConfig.json".to_owned(), value.to_string().into());
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {
                "generateName": self.secret_prefix(),
                "namespace": self.meta().namespace,
                "labels": {OUTPUT_OF: self.meta().uid},
            },
            "type": "aileron.cpln.io/output-v1",
            "stringData": data,
        })
    }
}

/// Changing a mode is no edit, which would overwrite the drift that was to be reported.
fn without_modes(resource: &Resource) -> Object {
    let mut manifest = resource.manifest();
    tags::remove(&mut manifest, |key, _| tags::MODES.contains(&key));
    manifest
}
