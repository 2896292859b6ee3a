//! As much of the Kubernetes API as the operator uses: versions, generations, finalizers and server-side apply.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use aileron_model::kind::Kind;
use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use crate::driver::body_of;
use crate::server::{Response, patched, refusal};

#[derive(Default)]
pub struct Kube {
    /// By path.
    pub objects: BTreeMap<String, Value>,
    /// The last resource version. It only moves when something changes.
    pub version: u64,
    /// The annotations that each manager has applied, by path and manager.
    annotations: BTreeMap<(String, String), Value>,
}

pub fn path_of(object: &Value) -> String {
    let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap();
    let (version, namespace, name) = (text("/apiVersion"), text("/metadata/namespace"), text("/metadata/name"));
    let plural = Kind::named(text("/kind")).map_or("releases", |kind| kind.crd_plural);
    format!("/{}/{version}/namespaces/{namespace}/{plural}/{name}", if version == "v1" { "api" } else { "apis" })
}

pub fn is_terminating(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

fn timestamp(now: u64) -> Value {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(now)).to_string().into()
}

impl Kube {
    pub fn handle(&mut self, request: &Request, now: u64) -> Response {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let mut body = body_of(request);
        if path.contains("/customresourcedefinitions/") {
            return (200, json!({"metadata": {}}));
        }
        if request.method == Method::Post {
            body["metadata"]["namespace"] = path.rsplit('/').nth(1).into();
            if self.objects.contains_key(&path_of(&body)) {
                return refusal(409, "it exists");
            }
            return (201, self.apply(&body, "creator", now));
        }
        let path = path.trim_end_matches("/status");
        let live = self.objects.get(path).cloned().unwrap_or_default();
        let conditions = body.get("preconditions").unwrap_or(&body["metadata"]);
        let is_stale = |key: &&str| conditions.get(key).is_some_and(|given| *given != live["metadata"][key]);
        if ["uid", "resourceVersion"].iter().any(is_stale) {
            return if live.is_null() { refusal(404, "not found") } else { refusal(409, "it has changed") };
        }
        match request.method {
            Method::Patch if query.contains("dryRun") => (200, body),
            Method::Patch if query.contains("fieldManager") => {
                (200, self.annotate(path, live, &body["metadata"]["annotations"], "owner", now))
            }
            Method::Patch if query.contains("force") => (200, self.apply(&body, "aileron", now)),
            _ if live.is_null() => refusal(404, "not found"),
            Method::Get | Method::Post => (200, live),
            Method::Patch => (200, self.store(path, patched(live, &body), now)),
            Method::Put => (200, self.edit(path, now, |object| object["status"] = body["status"].take())),
            Method::Delete => (200, self.delete(path, now)),
        }
    }

    /// Only annotations are shared between managers here.
    pub fn apply(&mut self, applied: &Value, manager: &str, now: u64) -> Value {
        let (path, mut object) = (path_of(applied), applied.clone());
        if let Some(live) = self.objects.get(&path) {
            object["metadata"] = patched(live["metadata"].clone(), &applied["metadata"]);
            if let Some(status) = live.get("status") {
                object["status"] = status.clone();
            }
        }
        self.annotate(&path, object, &applied["metadata"]["annotations"], manager, now)
    }

    pub fn annotate(&mut self, path: &str, mut object: Value, own: &Value, manager: &str, now: u64) -> Value {
        self.annotations.insert((path.to_owned(), manager.to_owned()), own.clone());
        let all = self.annotations.iter().filter(|((at, _), annotations)| at == path && annotations.is_object());
        object["metadata"]["annotations"] = all.fold(json!({}), |all, (_, own)| patched(all, own));
        self.store(path, object, now)
    }

    pub fn edit(&mut self, path: &str, now: u64, change: impl FnOnce(&mut Value)) -> Value {
        let Some(mut object) = self.objects.get(path).cloned() else { return Value::Null };
        change(&mut object);
        self.store(path, object, now)
    }

    pub fn delete(&mut self, path: &str, now: u64) -> Value {
        self.edit(path, now, |object| {
            if !is_terminating(object) {
                object["metadata"]["deletionTimestamp"] = timestamp(now);
            }
        })
    }

    fn store(&mut self, path: &str, mut object: Value, now: u64) -> Value {
        let old = self.objects.get(path);
        if old == Some(&object) {
            return object;
        }
        self.version += 1;
        let is_spec = |(key, _): &(&String, &Value)| *key != "metadata" && *key != "status";
        let spec = |object: &Value| {
            object.as_object().unwrap().iter().filter(is_spec).map(|(a, b)| (a.clone(), b.clone())).collect::<Value>()
        };
        let is_edit = old.is_none_or(|old| spec(old) != spec(&object));
        let metadata = &mut object["metadata"];
        if old.is_none() {
            (metadata["uid"], metadata["creationTimestamp"]) = (format!("uid-{}", self.version).into(), timestamp(now));
        }
        metadata["generation"] = (metadata["generation"].as_u64().unwrap_or_default() + u64::from(is_edit)).into();
        metadata["resourceVersion"] = self.version.to_string().into();
        if is_terminating(&object) && object["metadata"]["finalizers"][0].is_null() {
            self.objects.remove(path);
            self.annotations.retain(|(at, _), _| at != path);
        } else {
            self.objects.insert(path.to_owned(), object.clone());
        }
        object
    }
}
