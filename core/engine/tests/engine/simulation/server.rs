//! As much of the API as groups need.

use std::collections::BTreeMap;

use aileron_engine::reconcile::{Method, Request};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Server {
    pub groups: BTreeMap<String, Value>,
    /// Every state that a group has had, for stale lists.
    pub past: Vec<Value>,
}

impl Server {
    pub fn store(&mut self, mut group: Value) -> Value {
        let name = group["name"].as_str().unwrap().to_owned();
        let (id, version) = match self.groups.get(&name) {
            Some(old) => (old["id"].clone(), old["version"].as_u64().unwrap() + 1),
            None => (json!(format!("id-{}", self.past.len())), 1),
        };
        (group["id"], group["version"]) = (id, version.into());
        self.past.push(group.clone());
        self.groups.insert(name, group.clone());
        group
    }

    pub fn handle(&mut self, request: &Request) -> (u16, Value) {
        let body = request.body.clone().unwrap_or_default();
        let name = body["name"].as_str().unwrap_or_else(|| request.path.rsplit('/').next().unwrap());
        let is_unlocked =
            |group: &Value| body["version"] == group["version"] && body.get("id").is_none_or(|id| *id == group["id"]);
        match (request.method, self.groups.get(name).cloned()) {
            (Method::Put, _) if request.path.ends_with("?dryRun=true") => (200, body),
            (Method::Post, None) => (201, self.store(body)),
            (_, None) => (404, json!({"message": "not found"})),
            (Method::Get, Some(group)) => (200, group),
            (Method::Delete, Some(_)) => (202, self.groups.remove(name).map(|_| json!({})).unwrap()),
            (Method::Put, Some(group)) if is_unlocked(&group) => (200, self.store(body)),
            (Method::Patch, Some(mut group)) if is_unlocked(&group) => {
                for (key, value) in body["tags"].as_object().unwrap() {
                    group["tags"][key] = value.clone();
                }
                group["tags"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
                (200, self.store(group))
            }
            _ => (409, json!({"message": "conflict"})),
        }
    }
}
