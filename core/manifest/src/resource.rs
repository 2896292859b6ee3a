//! A resource, whichever form it was written in.

use aileron_lint::{Finding, Settings, Subject};
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::Origin;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the user asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// Which resource it is.
    pub id: ResourceId,
    /// Its API fields other than `kind`, `name` and `gvc`, as written. Directives are among its `tags`.
    pub fields: Object,
    /// What only its Kubernetes object holds, if it was read from one.
    pub kubernetes: Option<KubernetesMeta>,
    /// Where it is defined.
    pub origin: Origin,
}

/// The parts of a Kubernetes object that say nothing about the Control Plane resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct KubernetesMeta {
    pub name: String,
    pub namespace: Option<String>,
    pub labels: Object,
    /// The annotations that are for other tools.
    pub annotations: Object,
    /// A Secret's `type`. It cannot change in a cluster, and pods may rely on its keys.
    pub secret_type: Option<String>,
    pub immutable: bool,
}

impl Resource {
    /// One that is in no file.
    pub fn new(id: ResourceId, fields: Object) -> Resource {
        Resource { id, fields, kubernetes: None, origin: Origin::default() }
    }

    /// The `cpln` form.
    pub fn manifest(&self) -> Object {
        manifest(&self.id, self.fields.clone())
    }

    /// The same without a copy.
    pub fn into_manifest(self) -> Object {
        manifest(&self.id, self.fields)
    }
}

fn manifest(id: &ResourceId, fields: Object) -> Object {
    let mut manifest = identity(id);
    if let Some(gvc) = &id.gvc {
        manifest.insert("gvc".to_owned(), gvc.as_str().into());
    }
    manifest.extend(fields);
    manifest
}

/// The `kind` and `name` that every request body starts with.
pub fn identity(id: &ResourceId) -> Object {
    Object::from_iter([("kind".to_owned(), id.kind.name.into()), ("name".to_owned(), id.name.as_str().into())])
}

/// The object under `key`, made if it is absent or null. `None` if something else is there.
pub fn object_at<'a>(parent: &'a mut Object, key: &str) -> Option<&'a mut Object> {
    let slot = parent.entry(key).or_insert(Value::Null);
    if slot.is_null() {
        *slot = Object::new().into();
    }
    slot.as_object_mut()
}

/// The GVC that a resource is in, or is.
pub fn gvc_of(id: &ResourceId) -> Option<&String> {
    if id.kind.cascades { Some(&id.name) } else { id.gvc.as_ref() }
}

/// Which resource a live one is.
pub fn self_link(live: &Object) -> Option<ResourceId> {
    let link = live.get("links")?.as_array()?.iter().find(|link| link["rel"] == "self")?;
    ResourceId::from_long_link(link["href"].as_str()?)
}

/// The `id` and `version` that make a write fail if the resource has changed since it was read. One that was deleted
/// and made again may well have the same version.
pub fn precondition(live: &Object) -> Object {
    ["id", "version"].into_iter().filter_map(|key| Some((key.to_owned(), live.get(key)?.clone()))).collect()
}

/// The platform's own policies and groups, and every location that is not the user's own cluster.
pub fn is_built_in(live: &Object) -> bool {
    let has = |key: &str, value: &str| live.get(key).is_some_and(|found| found == value);
    has("origin", "builtin") || has("kind", "location") && !has("provider", "byok")
}

/// What lint says of a resource without its file, or any other resource.
pub fn lint_alone(Resource { id, fields, kubernetes, .. }: &Resource, settings: &Settings) -> Vec<Finding> {
    aileron_lint::check_alone(Subject { id, fields, document: None, is_kubernetes: kubernetes.is_some(), settings })
}
