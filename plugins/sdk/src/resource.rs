//! A resource, with short ways to the fields that most plugins want.

use std::ops::{Deref, DerefMut};

use serde_json::{Map, Value};

/// A resource in `cpln` form. It is a JSON [`Value`] too, so `resource["spec"]["type"]` reads and sets any field.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource(Value);

impl Resource {
    /// Such as `workload`.
    pub fn kind(&self) -> &str {
        self.0["kind"].as_str().unwrap_or_default()
    }

    /// Its name in the API.
    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    /// One tag, if it is set.
    pub fn tag(&self, key: &str) -> Option<&Value> {
        self.0["tags"].get(key)
    }

    /// Adds or replaces one tag.
    pub fn set_tag(&mut self, key: &str, value: &str) {
        self.0["tags"][key] = value.into();
    }

    /// A workload's containers; none for other kinds.
    pub fn containers(&self) -> impl Iterator<Item = &Map<String, Value>> {
        self.0["spec"]["containers"].as_array().into_iter().flatten().filter_map(Value::as_object)
    }

    /// The same, to change them.
    pub fn containers_mut(&mut self) -> impl Iterator<Item = &mut Map<String, Value>> {
        let list = self.0.pointer_mut("/spec/containers").and_then(Value::as_array_mut);
        list.into_iter().flatten().filter_map(Value::as_object_mut)
    }
}

impl From<Value> for Resource {
    fn from(manifest: Value) -> Resource {
        Resource(manifest)
    }
}

impl Deref for Resource {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl DerefMut for Resource {
    fn deref_mut(&mut self) -> &mut Value {
        &mut self.0
    }
}
