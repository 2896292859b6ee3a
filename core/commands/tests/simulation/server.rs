//! As much of Control Plane's API as the core uses, for the one org `o`.

use std::collections::BTreeMap;

use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use crate::chart::is_in_gvc;
use crate::driver::body_of;

/// A field of a workload's `spec` that the server may fill in, and that Aileron's schema does not know.
pub const UNKNOWN_DEFAULT: &str = "tier";
/// What only the server sets.
pub const SERVER_FIELDS: [&str; 6] = ["id", "version", "links", "kind", "name", "gvc"];

#[derive(Default)]
pub struct Server {
    /// By link.
    pub resources: BTreeMap<String, Value>,
    /// A PUT keeps what it omits, for every kind. For an identity it always does.
    pub merges: bool,
    /// It sets [`UNKNOWN_DEFAULT`].
    pub fills_in: bool,
    /// Requests may only be for what is in the chart's GVC.
    pub is_token_limited: bool,
    /// The writes that have not been judged yet.
    pub journal: Vec<Write>,
    last_id: u32,
}

pub struct Write {
    pub link: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

pub type Response = (u16, Value);

pub fn refusal(status: u16, message: &str) -> Response {
    (status, json!({"status": status, "message": message}))
}

impl Server {
    pub fn handle(&mut self, request: &Request) -> Response {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let mut body = body_of(request);
        if self.is_token_limited && !is_in_gvc(path) {
            return refusal(403, "forbidden");
        }
        if path == "/org/o" {
            return (200, json!({"kind": "org", "name": "o"}));
        }
        if let Some(workload) = path.strip_suffix("/deployment") {
            return self.resources.get(workload).map_or(refusal(404, "not found"), deployments);
        }
        if request.paged {
            return self.list(path.trim_end_matches("/-query"), &body["spec"]["terms"]);
        }
        if request.method == Method::Post {
            return self.create(path, body);
        }
        let link = path.trim_end_matches("/-reveal");
        let Some(live) = self.resources.get(link) else { return refusal(404, "not found") };
        if ["id", "version"].iter().any(|key| body.get(key).is_some_and(|given| *given != live[key])) {
            return refusal(409, "it has changed");
        }
        match request.method {
            Method::Get if link != path => return (200, live.clone()),
            Method::Get | Method::Post => return (200, without_data(live)),
            Method::Delete => {
                self.delete(link);
                return (202, json!({}));
            }
            Method::Put if self.merges || live["kind"] == "identity" => fill_from(&mut body, live),
            Method::Put => {}
            Method::Patch => body = patched(live.clone(), &body),
        }
        let stored = if query == "dryRun=true" { self.completed(link, body) } else { self.store(link, body) };
        (200, without_data(&stored))
    }

    pub fn store(&mut self, link: &str, resource: Value) -> Value {
        self.last_id += 1;
        let resource = self.completed(link, resource);
        let before = self.resources.insert(link.to_owned(), resource.clone());
        self.journal.push(Write { link: link.to_owned(), before, after: Some(resource.clone()) });
        resource
    }

    /// A GVC takes all that is in it along.
    pub fn delete(&mut self, link: &str) {
        let inside = format!("{link}/");
        let doomed = self.resources.extract_if(.., |other, _| other == link || other.starts_with(&inside));
        self.journal.extend(doomed.map(|(link, before)| Write { link, before: Some(before), after: None }));
    }

    /// As it would be stored.
    pub fn completed(&self, link: &str, mut resource: Value) -> Value {
        (resource["id"], resource["version"]) = match self.resources.get(link) {
            Some(old) => (old["id"].clone(), (old["version"].as_u64().unwrap() + 1).into()),
            None => (format!("id-{}", self.last_id).into(), 1.into()),
        };
        resource["links"] = json!([{"rel": "self", "href": link}]);
        if resource["description"].is_null() {
            resource["description"] = resource["name"].clone();
        }
        if resource["tags"].is_null() {
            resource["tags"] = json!({});
        }
        if self.fills_in && resource["kind"] == "workload" {
            resource["spec"][UNKNOWN_DEFAULT] = "standard".into();
        }
        resource
    }

    pub fn lacks_gvc_of(&self, path: &str) -> bool {
        let gvc = path.strip_prefix("/org/o/gvc/").and_then(|rest| rest.split_once('/'));
        gvc.is_some_and(|(gvc, _)| !self.resources.contains_key(&format!("/org/o/gvc/{gvc}")))
    }

    fn create(&mut self, collection: &str, body: Value) -> Response {
        let link = format!("{collection}/{}", body["name"].as_str().unwrap());
        if self.lacks_gvc_of(collection) {
            return refusal(404, "there is no such GVC");
        }
        if self.resources.contains_key(&link) {
            return refusal(409, "it exists");
        }
        (201, without_data(&self.store(&link, body)))
    }

    fn list(&self, collection: &str, terms: &Value) -> Response {
        if self.lacks_gvc_of(collection) {
            return refusal(404, "there is no such GVC");
        }
        let (scope, kind) = collection.rsplit_once('/').unwrap();
        let terms = terms.as_array().map_or(&[][..], Vec::as_slice);
        let is_listed = |(link, resource): &(&String, &Value)| {
            resource["kind"] == kind && link.starts_with(scope) && terms.iter().all(|term| meets(resource, term))
        };
        let items: Vec<Value> = self.resources.iter().filter(is_listed).map(|(_, live)| without_data(live)).collect();
        (200, json!({"items": items}))
    }
}

fn meets(resource: &Value, term: &Value) -> bool {
    match term["tag"].as_str() {
        Some(tag) => resource["tags"][tag] == term["value"],
        None => resource["name"].as_str().unwrap().contains(term["value"].as_str().unwrap()),
    }
}

/// Every workload is up at once.
fn deployments(workload: &Value) -> Response {
    let version = &workload["version"];
    let status = json!({
        "ready": true,
        "lastProcessedVersion": version,
        "expectedDeploymentVersion": version,
        "versions": [{"workload": version, "ready": true}],
    });
    (200, json!({"items": [{"name": "aws-us-east-2", "status": status}]}))
}

pub fn without_data(resource: &Value) -> Value {
    let fields = resource.as_object().unwrap().iter().filter(|(key, _)| *key != "data");
    fields.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Gives `body` the fields of `live` that it omits, at any depth outside lists.
fn fill_from(body: &mut Value, live: &Value) {
    for (key, value) in live.as_object().into_iter().flatten() {
        match &mut body[key] {
            given @ Value::Null => *given = value.clone(),
            given => fill_from(given, value),
        }
    }
}

/// A merge patch, with the API's `$replace` and `$drop`.
pub fn patched(target: Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else { return patch.clone() };
    let mut fields = if let Value::Object(fields) = target { fields } else { Default::default() };
    for (key, change) in changes {
        if let Some(key) = key.strip_prefix("$replace/") {
            fields.insert(key.to_owned(), change.clone());
        } else if key == "$drop" {
            fields.retain(|key, _| !change.as_array().unwrap().iter().any(|dropped| dropped == key));
        } else if change.is_null() {
            fields.shift_remove(key);
        } else {
            let slot = fields.entry(key).or_insert(Value::Null);
            *slot = patched(slot.take(), change);
        }
    }
    fields.into()
}
