//! Requests to Kubernetes. One that fails gives the report that the reconcile ends with.

use aileron_manifest::json::{self, text};
use aileron_manifest::translate::names;
use aileron_model::Object;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::{Effect, Host};
use aileron_reconcile::reconcile::{Answer, Failure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::meta::ObjectMeta;
use crate::status::{Report, State};

const PAGE_SIZE: usize = 500;
/// The query that asks for [`Age::Cached`].
pub(crate) const CACHED: &str = "resourceVersion=0";

/// An object or, with no name, its collection. Every part is a name that Kubernetes takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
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

    pub fn of(object: &Value, plural: &str) -> Address {
        let meta = ObjectMeta::of(object);
        Address::new(text(&object["apiVersion"]), plural, meta.namespace, meta.name)
    }

    /// That of its kind's CustomResourceDefinition.
    pub fn own_definition(&self) -> Address {
        let group = self.api_version.split('/').next().unwrap_or_default();
        Address::new("apiextensions.k8s.io/v1", "customresourcedefinitions", "", &format!("{}.{group}", self.plural))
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

/// Any status is an answer.
pub(crate) async fn send(host: &Host, request: Request) -> Result<Answer, Failure> {
    Answer::of(&host.request(Effect::Kubernetes(request)).await)
}

/// `None` if it is not found.
async fn call(host: &Host, method: Method, path: String, body: Option<Value>) -> Result<Option<Value>, Report> {
    let failed = |stalled, reason, message| Report::new(State::Failed { stalled }, reason, message);
    let answer = send(host, Request::new(method, path, body)).await;
    let answer = answer.map_err(|failure| failed(false, "ClusterError", failure.to_string()))?;
    match answer.status {
        404 if answer.body.is_some() => Ok(None),
        200..300 => Ok(Some(answer.body.unwrap_or_default().into())),
        400 | 403 | 422 => Err(failed(true, "Rejected", answer.message())),
        status => Err(failed(false, "ClusterError", format!("Kubernetes answered {status}: {}", answer.message()))),
    }
}

async fn write(host: &Host, method: Method, path: String, body: Value) -> Result<Value, Report> {
    let gone = Report::new(State::Failed { stalled: false }, "ClusterError", format!("Kubernetes has no {path}"));
    call(host, method, path, Some(body)).await?.ok_or(gone)
}

pub(crate) async fn get(host: &Host, address: &Address) -> Result<Option<Value>, Report> {
    call(host, Method::Get, address.path(), None).await
}

/// How new what is read must be.
#[derive(Clone, Copy)]
pub(crate) enum Age {
    Latest,
    /// The host may answer from its caches, which are a moment behind.
    Cached,
}

pub(crate) async fn read(host: &Host, address: &Address, age: Age) -> Result<Option<Value>, Report> {
    match age {
        Age::Latest => get(host, address).await,
        Age::Cached => call(host, Method::Get, format!("{}?{CACHED}", address.path()), None).await,
    }
}

pub(crate) async fn list(host: &Host, collection: &Address, query: &str) -> Result<Vec<Value>, Report> {
    let page = call(host, Method::Get, format!("{}?{query}", collection.collection()), None).await?.unwrap_or_default();
    Ok(json::list(&page["items"]).to_vec())
}

/// Every page. Anything but a list is a failure, and never the absence of objects.
pub(crate) async fn list_all(host: &Host, collection: &Address) -> Result<Vec<Value>, Report> {
    let failed = |failure: Failure| {
        let message = format!("the {} cannot be listed: {failure}", collection.plural);
        Report::new(State::Failed { stalled: false }, "ClusterError", message)
    };
    let (mut all, mut cursor) = (Vec::new(), String::new());
    loop {
        let path = format!("{}?limit={PAGE_SIZE}&continue={cursor}", collection.collection());
        let answer = send(host, Request::get(path)).await.map_err(failed)?;
        let next = answer.body.as_ref().and_then(|page| page.get("metadata")?["continue"].as_str());
        cursor = next.unwrap_or_default().to_owned();
        for mut object in answer.items().map_err(failed)? {
            // They are most of an object.
            object.pointer_mut("/metadata/managedFields").map(Value::take);
            all.push(object);
        }
        if cursor.is_empty() {
            return Ok(all);
        }
    }
}

/// `None` if no such kind is served.
pub(crate) async fn plural_of(host: &Host, api_version: &str, kind: &str) -> Result<Option<String>, Report> {
    if !api_version.split_once('/').is_some_and(|parts| <[&str; 2]>::from(parts).into_iter().all(names::is_object_name))
    {
        return Ok(None);
    }
    let served = call(host, Method::Get, format!("/apis/{api_version}"), None).await?.unwrap_or_default();
    let mut names =
        json::list(&served["resources"]).iter().filter(|one| one["kind"] == kind).map(|one| text(&one["name"]));
    Ok(names.find(|name| !name.contains('/')).map(str::to_owned))
}

/// Creates it or, if it was read, replaces that very version. Neither can overwrite someone else's.
pub(crate) async fn save(host: &Host, address: &Address, object: Value) -> Result<Value, Report> {
    if ObjectMeta::of(&object).resource_version.is_some() {
        write(host, Method::Put, address.path(), object).await
    } else {
        write(host, Method::Post, address.collection(), object).await
    }
}

/// Server-side, so that what others have added to it stays. `options` are query parameters, each after an `&`.
pub(crate) async fn apply(host: &Host, address: &Address, object: &Value, options: &str) -> Result<Value, Report> {
    write(host, Method::Patch, format!("{}?force=true{options}", address.path()), object.clone()).await
}

/// Unless the object has changed since it was read.
pub(crate) async fn patch(host: &Host, at: &Address, read: &Value, mut patch: Value) -> Result<Value, Report> {
    patch["metadata"]["resourceVersion"] = ObjectMeta::of(read).resource_version.into();
    write(host, Method::Patch, at.path(), patch).await
}

pub(crate) async fn set_status(host: &Host, address: &Address, object: Value) -> Result<Value, Report> {
    write(host, Method::Put, address.path() + "/status", object).await
}

/// That very object, and not a later one of its name.
pub(crate) async fn delete(host: &Host, address: &Address, object: &Value) -> Result<(), Report> {
    let options = json!({"preconditions": {"uid": ObjectMeta::of(object).uid}});
    call(host, Method::Delete, address.path(), Some(options)).await.map(drop)
}

pub(crate) fn owner_reference(owner: &Value) -> Value {
    let ObjectMeta { name, uid, .. } = ObjectMeta::of(owner);
    json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid, "controller": true})
}

/// The value of one key of a Secret or a ConfigMap.
pub(crate) fn entry(holder: &Value, key: &str, is_secret: bool) -> Option<Vec<u8>> {
    let (plain, encoded) = if is_secret { ("stringData", "data") } else { ("data", "binaryData") };
    holder[plain][key].as_str().map(Vec::from).or_else(|| BASE64_STANDARD.decode(holder[encoded][key].as_str()?).ok())
}

/// Whether `live` has all that `wanted` says.
pub(crate) fn satisfies(live: &Value, wanted: &Value) -> bool {
    match (live, wanted) {
        (_, Value::Object(entries)) => entries.iter().all(|(key, wanted)| satisfies(&live[key], wanted)),
        (Value::Array(live), Value::Array(wanted)) => {
            live.len() == wanted.len() && live.iter().zip(wanted).all(|(a, b)| satisfies(a, b))
        }
        (Value::Number(live), Value::Number(wanted)) => live.as_f64() == wanted.as_f64(),
        _ => live == wanted,
    }
}

/// A merge patch that makes each field of `live` what `wanted` has there, unless they all are.
pub(crate) fn correction(live: &Value, wanted: &Value) -> Option<Object> {
    let mut patch = Object::new();
    for (key, live) in live.as_object()? {
        let change = match &wanted[key] {
            wanted if live.is_object() && wanted.is_object() => correction(live, wanted).map(Value::from),
            wanted => (!satisfies(wanted, live) || !satisfies(live, wanted)).then(|| wanted.clone()),
        };
        patch.extend(change.map(|change| (key.clone(), change)));
    }
    (!patch.is_empty()).then_some(patch)
}
