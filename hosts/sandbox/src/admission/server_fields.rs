//! The fields that the server owns: ignored in a write, and carried from one version to the next.

use serde_json::{Value, json};

use super::standard_links;
use crate::address::Address;
use crate::json::{fill, items, set, text};
use crate::kind::Kind;
use crate::stamp;

const ON_EVERY_KIND: [&str; 8] = ["id", "version", "created", "lastModified", "links", "status", "origin", "gvc"];

pub(super) fn names(kind: Kind) -> impl Iterator<Item = &'static str> {
    ON_EVERY_KIND.iter().chain(kind.traits().server_fields).copied()
}

pub(super) fn add(address: &Address, object: &mut Value, previous: Option<&Value>) {
    let now = stamp::timestamp();
    let inherited = match previous {
        Some(previous) => names(address.kind).filter_map(|name| Some((name, previous.get(name)?.clone()))).collect(),
        None => initial(address, &now),
    };
    fill(object, "", &inherited);
    set(object, "version", inherited["version"].as_u64().unwrap_or_default() + 1);
    set(object, "lastModified", now);
    if address.kind == Kind::Domain {
        let endpoints = domain_endpoints(&address.name, &object["spec"]);
        set(&mut object["status"], "endpoints", endpoints);
    }
}

/// One for each route.
fn domain_endpoints(name: &str, spec: &Value) -> Vec<Value> {
    let mut endpoints = Vec::new();
    for port in items(&spec["ports"]) {
        let origin = match port["number"].as_u64() {
            Some(80) => format!("http://{name}"),
            Some(443) | None => format!("https://{name}"),
            Some(number) => format!("https://{name}:{number}"),
        };
        for route in items(&port["routes"]) {
            let url = format!("{origin}{}", text(&route["prefix"]));
            endpoints.push(json!({ "url": url, "workloadLink": route["workloadLink"] }));
        }
    }
    endpoints
}

fn initial(address: &Address, now: &str) -> Value {
    let mut owned = json!({ "id": stamp::uuid(), "created": now, "links": standard_links(address) });
    if let Some(origin) = address.kind.traits().origin {
        set(&mut owned, "origin", origin);
    }
    if let Some(gvc) = &address.gvc {
        set(&mut owned, "gvc", gvc.as_str());
    }
    let by_kind = match address.kind {
        Kind::Agent => json!({ "status": { "protocolVersion": "v2" } }),
        Kind::CloudAccount => json!({ "status": { "usable": true } }),
        Kind::Domain => json!({ "status": { "status": "ready" } }),
        Kind::Gvc | Kind::Mk8s => json!({ "alias": stamp::random_word(13), "status": {} }),
        Kind::Identity => json!({ "status": { "objectName": format!("cpln-{}", stamp::random_word(13)) } }),
        Kind::Org => json!({ "status": { "active": true } }),
        Kind::ServiceAccount => json!({ "keys": [] }),
        Kind::User => json!({ "email": address.name }),
        _ => Value::Null,
    };
    fill(&mut owned, "", &by_kind);
    owned
}
