//! An object's `metadata`.

use aileron_manifest::json::{list, text};
use aileron_manifest::tags;
use aileron_manifest::tags::DirectiveError;
use aileron_model::Object;
use serde_json::Value;

/// On what the operator makes for an object, the [`title`] of that. It outlasts the owner reference, so that a new
/// owner of that name can take it on, as after a restore.
pub(crate) const MEMBER_OF: &str = "members.aileron.cpln.io/owner";

/// A view, so the object keeps its unknown fields. A file may hold anything: a field of the wrong type is absent.
#[derive(Default)]
pub(crate) struct ObjectMeta<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub uid: Option<&'a str>,
    pub generation: Option<u64>,
    pub resource_version: Option<&'a str>,
    pub creation_timestamp: &'a str,
    pub deletion_timestamp: Option<&'a str>,
    pub finalizers: &'a [Value],
    pub labels: &'a Value,
    pub annotations: &'a Value,
    pub owner_references: &'a [Value],
}

impl<'a> ObjectMeta<'a> {
    pub fn of(object: &'a Value) -> ObjectMeta<'a> {
        let mut meta = ObjectMeta::default();
        for (key, value) in object["metadata"].as_object().into_iter().flatten() {
            match key.as_str() {
                "name" => meta.name = text(value),
                "namespace" => meta.namespace = text(value),
                "uid" => meta.uid = value.as_str(),
                "generation" => meta.generation = value.as_u64(),
                "resourceVersion" => meta.resource_version = value.as_str(),
                "creationTimestamp" => meta.creation_timestamp = text(value),
                "deletionTimestamp" => meta.deletion_timestamp = value.as_str(),
                "finalizers" => meta.finalizers = list(value),
                "labels" => meta.labels = value,
                "annotations" => meta.annotations = value,
                "ownerReferences" => meta.owner_references = list(value),
                _ => {}
            }
        }
        meta
    }

    /// `NAMESPACE/NAME`.
    pub fn key(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn is_terminating(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.finalizers.iter().any(|finalizer| finalizer == name)
    }

    pub fn is_owned_by(&self, owner: &ObjectMeta) -> bool {
        self.owner_references.iter().any(|reference| reference["uid"].as_str() == owner.uid)
    }

    /// Whether it is this object's, or was left for one of its kind and name.
    pub fn is_member_of(&self, owner: &Value) -> bool {
        self.is_owned_by(&ObjectMeta::of(owner))
            || self.owner_references.is_empty() && self.annotations[MEMBER_OF] == title(owner)
    }

    pub fn is_kept(&self) -> Result<bool, DirectiveError> {
        let policies =
            tags::RESOURCE_POLICIES.iter().filter_map(|key| Some((*key, self.annotations.get(key)?.clone())));
        tags::is_kept(&Object::from_iter([("tags".to_owned(), policies.collect())]))
    }
}

/// `KIND/NAME`.
pub(crate) fn title(object: &Value) -> String {
    format!("{}/{}", text(&object["kind"]), ObjectMeta::of(object).name)
}

/// Seconds since 1970.
pub(crate) fn seconds(timestamp: &str) -> Option<u64> {
    Some(humantime::parse_rfc3339(timestamp).ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs())
}
