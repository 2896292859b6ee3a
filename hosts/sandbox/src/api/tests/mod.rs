//! Tests against the request handler, with a clock that moves only when told to.

mod deletion;
mod guesses;
mod images;
mod jobs;
mod lists;
mod logs;
mod patches;
mod rewriting;
mod secret_access;
mod status;
mod updates;
mod validation;
mod writes;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Api, Reply, Request};
use crate::Options;

const WORKLOAD: &str = "~/gvc/g/workload/w";

/// An API whose org `demo`, written `~` in paths, has the GVC `g`.
struct Fixture(Api);

impl Fixture {
    fn new() -> Self {
        Self::with(Options::default())
    }

    fn with(options: Options) -> Self {
        let options = Options { gvcs: vec!["g".to_owned()], ..options };
        Self(Api::new(options, "http://127.0.0.1:1".to_owned(), Instant::now()).unwrap())
    }

    fn send(&mut self, method: &str, target: &str, body: Value) -> Reply {
        let target = target.replace('~', "/org/demo");
        let (path, query) = target.split_once('?').unwrap_or((&target, ""));
        self.0.handle(&Request { method: &method.parse().unwrap(), path, query, body: body.to_string().as_bytes() })
    }

    fn status(&mut self, method: &str, target: &str, body: Value) -> u16 {
        self.send(method, target, body).status.as_u16()
    }

    #[track_caller]
    fn ok(&mut self, method: &str, target: &str, body: Value) -> Value {
        let reply = self.send(method, target, body);
        assert!(reply.status.is_success(), "{method} {target}: {:?}", reply.body);
        reply.body.unwrap_or_default()
    }

    #[track_caller]
    fn get(&mut self, target: &str) -> Value {
        self.ok("GET", target, Value::Null)
    }

    /// Writes an object and returns it as stored.
    #[track_caller]
    fn put(&mut self, target: &str, body: Value) -> Value {
        self.ok("PUT", target, body);
        self.get(target)
    }

    fn delete(&mut self, target: &str) -> u16 {
        self.status("DELETE", target, Value::Null)
    }

    fn exists(&mut self, target: &str) -> bool {
        self.status("GET", target, Value::Null) == 200
    }

    fn wait(&mut self, milliseconds: u64) {
        self.0.advance(self.0.now + Duration::from_millis(milliseconds));
    }
}

/// A workload with this spec, one container unless the spec has its own, and the port that serverless needs.
fn workload(mut spec: Value) -> Value {
    crate::json::fill(&mut spec, "", &json!({ "containers": [{ "name": "main", "image": "nginx" }] }));
    if spec["type"].is_null() || spec["type"] == "serverless" {
        crate::json::fill(&mut spec["containers"][0], "", &json!({ "ports": [{ "number": 8080 }] }));
    }
    json!({ "spec": spec })
}

fn volume_set() -> Value {
    json!({ "spec": { "initialCapacity": 20, "performanceClass": "general-purpose-ssd" } })
}

fn mounting(volume_set: &str) -> Value {
    let volumes = json!([{ "uri": format!("cpln://volumeset/{volume_set}"), "path": "/data" }]);
    workload(json!({ "type": "stateful", "containers": [{ "name": "main", "image": "db", "volumes": volumes }] }))
}

fn opaque(payload: &str) -> Value {
    json!({ "type": "opaque", "data": { "payload": payload } })
}
