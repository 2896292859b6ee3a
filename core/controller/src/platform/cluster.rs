//! The Kubernetes API, as requests that are answered from a record of replies.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::operate::status::{Report, State};
use aileron_manifest::json::{self, text};
use aileron_protocol::api::{Method, Request};
use aileron_reconcile::reconcile::{Api, Stop};

/// Why a visit ends early.
pub enum Interrupt {
    Send(Request),
    Report(Report),
}

/// An object or, with no name, its collection. Every part is a name that Kubernetes takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub api_version: String,
    pub plural: String,
    pub namespace: String,
    pub name: String,
}

impl Address {
    pub fn new(api_version: &str, plural: &str, namespace: &str, name: &str) -> Address {
        let [api_version, plural, namespace, name] = [api_version, plural, namespace, name].map(str::to_owned);
        Address { api_version, plural, namespace, name }
    }

    /// A Secret or a ConfigMap.
    pub fn core(kind: &str, namespace: &str, name: &str) -> Address {
        Address::new("v1", &format!("{}s", kind.to_lowercase()), namespace, name)
    }

    pub fn definition(name: &str) -> Address {
        Address::new("apiextensions.k8s.io/v1", "customresourcedefinitions", "", name)
    }

    pub fn of(object: &Value, plural: &str) -> Address {
        Address::new(
            text(&object["apiVersion"]),
            plural,
            text(&object["metadata"]["namespace"]),
            text(&object["metadata"]["name"]),
        )
    }

    /// That of its kind's CustomResourceDefinition.
    pub fn own_definition(&self) -> Address {
        Address::definition(&format!("{}.{}", self.plural, self.api_version.split('/').next().unwrap_or_default()))
    }

    fn collection(&self) -> String {
        let root = if self.api_version.contains('/') { "apis" } else { "api" };
        let scope = if self.namespace.is_empty() { String::new() } else { format!("/namespaces/{}", self.namespace) };
        format!("/{root}/{}{scope}/{}", self.api_version, self.plural)
    }

    fn path(&self) -> String {
        format!("{}/{}", self.collection(), self.name)
    }
}

impl Request {
    /// It is for Kubernetes. Control Plane's paths all start with `/org`.
    pub fn is_for_cluster(&self) -> bool {
        self.path.starts_with("/api")
    }
}

/// `None` if it is not found.
fn call(api: &mut Api, method: Method, path: String, body: Option<Value>) -> Result<Option<Value>, Interrupt> {
    let failed =
        |stalled, reason, message| Err(Interrupt::Report(Report::new(State::Failed { stalled }, reason, message)));
    match api.send(Request::new(method, path, body)) {
        Err(Stop::Send(request)) => Err(Interrupt::Send(request)),
        Err(Stop::Fail(failure)) => failed(false, "ClusterError", failure.to_string()),
        Ok(answer) if answer.status == 404 && answer.body.is_some() => Ok(None),
        Ok(answer) => match answer.status {
            200..300 => Ok(Some(answer.body.unwrap_or_default().into())),
            400 | 403 | 422 => failed(true, "Rejected", answer.message()),
            status => failed(false, "ClusterError", format!("Kubernetes answered {status}: {}", answer.message())),
        },
    }
}

fn write(api: &mut Api, method: Method, path: String, body: Value) -> Result<Value, Interrupt> {
    let gone = Report::new(State::Failed { stalled: false }, "ClusterError", format!("Kubernetes has no {path}"));
    call(api, method, path, Some(body))?.ok_or(Interrupt::Report(gone))
}

pub fn get(api: &mut Api, address: &Address) -> Result<Option<Value>, Interrupt> {
    call(api, Method::Get, address.path(), None)
}

pub fn list(api: &mut Api, collection: &Address, query: &str) -> Result<Vec<Value>, Interrupt> {
    let page = call(api, Method::Get, format!("{}?{query}", collection.collection()), None)?.unwrap_or_default();
    Ok(json::list(&page["items"]).to_vec())
}

/// Creates it or, if it was read, replaces that very version. Neither can overwrite someone else's.
pub fn save(api: &mut Api, address: &Address, object: Value) -> Result<Value, Interrupt> {
    match object["metadata"]["resourceVersion"].is_string() {
        true => write(api, Method::Put, address.path(), object),
        false => write(api, Method::Post, address.collection(), object),
    }
}

/// Server-side, so that what others have added to it stays.
pub fn apply(api: &mut Api, address: &Address, object: &Value, is_dry_run: bool) -> Result<Value, Interrupt> {
    let query = if is_dry_run { "force=true&dryRun=All" } else { "force=true" };
    write(api, Method::Patch, format!("{}?{query}", address.path()), object.clone())
}

/// The same, for a few fields that come and go by themselves.
pub fn apply_as(api: &mut Api, address: &Address, manager: &str, fields: Value) -> Result<Value, Interrupt> {
    write(api, Method::Patch, format!("{}?force=true&fieldManager={manager}", address.path()), fields)
}

/// Unless the object has changed since it was read.
pub fn patch_metadata(
    api: &mut Api,
    address: &Address,
    object: &Value,
    mut metadata: Value,
) -> Result<Value, Interrupt> {
    metadata["resourceVersion"] = object["metadata"]["resourceVersion"].clone();
    write(api, Method::Patch, address.path(), json!({"metadata": metadata}))
}

pub fn set_status(api: &mut Api, address: &Address, object: &Value, status: &Value) -> Result<Value, Interrupt> {
    let mut object = object.clone();
    object["status"] = status.clone();
    write(api, Method::Put, address.path() + "/status", object)
}

/// That very object, and not a later one of its name.
pub fn delete(api: &mut Api, address: &Address, object: &Value) -> Result<(), Interrupt> {
    call(api, Method::Delete, address.path(), Some(json!({"preconditions": {"uid": object["metadata"]["uid"]}})))
        .map(drop)
}

pub fn owner_reference(owner: &Value) -> Value {
    let metadata = &owner["metadata"];
    json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": metadata["name"], "uid": metadata["uid"], "controller": true})
}

pub fn is_controlled_by(object: &Value, owner: &Value) -> bool {
    json::list(&object["metadata"]["ownerReferences"]).iter().any(|it| it["uid"] == owner["metadata"]["uid"])
}

/// The value of one key of a Secret or a ConfigMap.
pub fn entry(holder: &Value, key: &str, is_secret: bool) -> Option<Vec<u8>> {
    let (plain, encoded) = if is_secret { ("stringData", "data") } else { ("data", "binaryData") };
    holder[plain][key].as_str().map(Vec::from).or_else(|| BASE64_STANDARD.decode(holder[encoded][key].as_str()?).ok())
}

/// Whether `live` has all that `wanted` says.
pub fn satisfies(live: &Value, wanted: &Value) -> bool {
    match (live, wanted) {
        (_, Value::Object(entries)) => entries.iter().all(|(key, wanted)| satisfies(&live[key], wanted)),
        (Value::Array(live), Value::Array(wanted)) => {
            live.len() == wanted.len() && live.iter().zip(wanted).all(|(a, b)| satisfies(a, b))
        }
        (Value::Number(live), Value::Number(wanted)) => live.as_f64() == wanted.as_f64(),
        _ => live == wanted,
    }
}
