//! The org `o`, with as much of the API as the engine uses.

use std::collections::BTreeMap;

use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use aileron_protocol::api::{Method, Reply, Request};
use serde_json::{Value, json};

use crate::driver::{answered, body_of};
use crate::resources;
use crate::script::{NOT_FOUND, describe_request, reply};

/// Is given `METHOD path`, and may answer in the API's place.
type Fault = Box<dyn Fn(&str) -> Option<Reply>>;

#[derive(Default)]
pub struct Org {
    /// By link.
    live: BTreeMap<String, Value>,
    created: u32,
    commands: u32,
    /// A PUT keeps what it omits.
    pub merges: bool,
    /// A PATCH does too.
    pub removes_nothing: bool,
    /// A field of `spec` that the server fills in, and that no schema knows.
    pub default: Option<&'static str>,
    pub fault: Option<Fault>,
    /// Every request, as `METHOD path`.
    pub calls: Vec<String>,
}

/// `secret/s` is in the org, and `workload/w` is in the GVC `g`. The empty text is the org.
pub fn link(short: &str) -> String {
    match short.split('/').next().unwrap() {
        "" => "/org/o".to_owned(),
        "workload" | "identity" | "volumeset" => format!("/org/o/gvc/g/{short}"),
        _ => format!("/org/o/{short}"),
    }
}

impl Org {
    /// With the GVC `g`.
    pub fn new() -> Org {
        let mut org = Org::default();
        org.add("[{kind: org, name: o}, {kind: gvc, name: g}]");
        org
    }

    /// And with these manifests, as if they were made in the console.
    pub fn with(manifests: &str) -> Org {
        let mut org = Org::new();
        org.add(manifests);
        org
    }

    pub fn add(&mut self, manifests: &str) {
        for resource in resources(manifests) {
            self.create(&resource.id.path(), resource.manifest().into());
        }
    }

    pub fn get(&self, short: &str) -> &Value {
        self.live.get(&link(short)).unwrap_or(&Value::Null)
    }

    pub fn edit(&mut self, short: &str) -> &mut Value {
        self.live.get_mut(&link(short)).unwrap()
    }

    pub fn has(&self, short: &str) -> bool {
        !self.get(short).is_null()
    }

    /// Each command has its own.
    pub fn fresh_seed(&mut self) -> Vec<u8> {
        self.commands += 1;
        self.commands.to_le_bytes().to_vec()
    }

    /// The writes since this was last asked, other than to a release's records and locks.
    pub fn take_writes(&mut self) -> Vec<String> {
        let others = ["GET ", "/-query", "?dryRun", "aileron-lock-", "cpln-helm-release-"];
        self.calls.drain(..).filter(|call| !others.iter().any(|other| call.contains(other))).collect()
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        let mut call = describe_request(request);
        let body = body_of(request);
        if let (Method::Post, Some(name)) = (request.method, body["name"].as_str()) {
            call = format!("{call}/{name}");
        }
        let injected = self.fault.as_ref().and_then(|fault| fault(&call));
        self.calls.push(call);
        match injected.ok_or_else(|| self.serve(request, body)) {
            Ok(reply) => reply,
            Err(Some((status, body))) => answered(status, body),
            Err(None) => reply(404, NOT_FOUND),
        }
    }

    fn serve(&mut self, request: &Request, body: Value) -> Option<(u16, Value)> {
        let path = request.path.trim_end_matches("?dryRun=true");
        if request.paged {
            return Some((200, json!({"items": self.list(path.trim_end_matches("/-query"))})));
        }
        match request.method {
            Method::Get => match path.strip_suffix("/-reveal") {
                Some(path) => Some((200, self.live.get(path)?.clone())),
                None => Some((200, without_data(self.live.get(path)?))),
            },
            Method::Delete => self.live.remove(path).map(|_| (202, json!({}))),
            Method::Post => {
                let path = format!("{path}/{}", body["name"].as_str().unwrap());
                if let Some(gvc) = ResourceId::from_long_link(&path).unwrap().parent() {
                    self.live.get(&gvc.path())?;
                }
                Some(if self.live.contains_key(&path) { conflict() } else { (201, self.create(&path, body)) })
            }
            Method::Put | Method::Patch => {
                let live = self.live.get(path)?;
                if ["id", "version"].iter().any(|key| body.get(key).is_some_and(|given| *given != live[key])) {
                    return Some(conflict());
                }
                let stored = self.updated(live, request.method, &body);
                if path == request.path {
                    self.live.insert(path.to_owned(), stored.clone());
                }
                Some((200, without_data(&stored)))
            }
        }
    }

    /// It ignores a query's terms, as nothing may rest on them.
    fn list(&self, collection: &str) -> Vec<Value> {
        let (parent, kind) = collection.rsplit_once('/').unwrap();
        let is_in = |(link, live): &(&String, &Value)| link.starts_with(&format!("{parent}/")) && live["kind"] == kind;
        self.live.iter().filter(is_in).map(|(_, live)| without_data(live)).collect()
    }

    fn create(&mut self, path: &str, mut body: Value) -> Value {
        self.created += 1;
        self.fill_in(&mut body);
        merge(&mut body, &json!({"id": self.created.to_string(), "version": 1}));
        body["links"] = json!([{"rel": "self", "href": path}]);
        self.live.insert(path.to_owned(), body.clone());
        if Kind::named(body["kind"].as_str().unwrap()).unwrap().returned_once.is_some() {
            body["status"] = json!({"bootstrapConfig": {"registrationToken": "token"}});
        }
        without_data(&body)
    }

    fn fill_in(&self, stored: &mut Value) {
        if let (Some(key), Some(Value::Object(spec))) = (self.default, stored.get_mut("spec")) {
            spec.entry(key).or_insert(true.into());
        }
    }

    fn updated(&self, live: &Value, method: Method, body: &Value) -> Value {
        let mut stored = if method == Method::Put && !self.merges { json!({}) } else { live.clone() };
        for (key, value) in body.as_object().unwrap() {
            match key.strip_prefix("$replace/") {
                Some(key) if self.removes_nothing => merge(&mut stored[key], value),
                Some(key) => stored[key] = value.clone(),
                None if key == "$drop" => {
                    let is_dropped = |key: &String| value.as_array().unwrap().iter().any(|dropped| dropped == key);
                    stored.as_object_mut().unwrap().retain(|key, _| self.removes_nothing || !is_dropped(key));
                }
                None => merge(&mut stored, &json!({key: value})),
            }
        }
        self.fill_in(&mut stored);
        let version = live["version"].as_u64().unwrap() + 1;
        merge(&mut stored, &json!({"id": live["id"], "version": version, "links": live["links"]}));
        stored
    }
}

fn conflict() -> (u16, Value) {
    (409, json!({"status": 409, "message": "conflict"}))
}

fn without_data(live: &Value) -> Value {
    let mut shown = live.clone();
    shown.as_object_mut().unwrap().remove("data");
    shown
}

/// As a JSON merge patch does.
fn merge(target: &mut Value, patch: &Value) {
    let Value::Object(entries) = patch else { return target.clone_from(patch) };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in entries {
        match value {
            Value::Null => _ = target.as_object_mut().unwrap().remove(key),
            _ => merge(&mut target[key], value),
        }
    }
}
