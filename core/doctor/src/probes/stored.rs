//! What the API accepts, adds and shows.

use std::collections::BTreeSet;

use aileron_manifest::json::{list, text};
use aileron_model::link::org_path;
use aileron_model::schema::{Field, Shape};
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::Failure;
use serde_json::{Value, json};

use super::{policy, volume_set, workload};
use crate::lab::{Lab, Result};

type Word = Result<&'static str>;

/// The vendor's validators want two letters, and lint takes one.
pub async fn one_letter_name(lab: &Lab<'_>) -> Word {
    match lab.make_named("identity", Some(lab.gvc().await?), "a".to_owned(), json!({})).await {
        Err(Failure::Refused { status: 400, .. }) => Ok("refused"),
        made => made.map(|_| "accepted"),
    }
}

pub async fn query_match(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({})).await?;
    let term = json!({"op": "~", "property": "name", "value": lab.prefix});
    let found = lab.api.send(Request::query(&group.id.collection_path(), vec![term])).await?.items()?;
    Ok(if found.iter().any(|item| item["name"] == group.id.name) { "substring" } else { "exact" })
}

pub async fn secret_tags(lab: &Lab<'_>) -> Word {
    let config = json!({"auths": {"registry.invalid": {"username": "made-up", "password": "made-up"}}});
    let secret = lab.make("secret", json!({"type": "docker", "data": config.to_string()})).await?;
    Ok(if secret.read().await?["tags"]["cpln/docker"].is_null() { "none" } else { "added" })
}

pub async fn image_link(lab: &Lab<'_>) -> Word {
    let mut body = workload("standard");
    body["spec"]["containers"][0]["image"] = format!("//image/{}:1", lab.prefix).into();
    let live = lab.make("workload", body).await?.read().await?;
    Ok(if text(&live["spec"]["containers"][0]["image"]).starts_with("/org/") { "long" } else { "as-written" })
}

pub async fn capacity_ai_stateful(lab: &Lab<'_>) -> Word {
    let live = lab.make("workload", workload("stateful")).await?.read().await?;
    Ok(if live["spec"]["defaultOptions"]["capacityAI"] == true { "on" } else { "off" })
}

/// The paths of the fields that the server fills in, and that no schema has.
pub async fn unknown_defaults(lab: &Lab<'_>) -> Result<String> {
    let mut paths = BTreeSet::new();
    let bodies = [
        ("workload", workload("standard")),
        ("volumeset", volume_set()),
        ("identity", json!({})),
        ("policy", policy()),
    ];
    for (kind, body) in bodies {
        let specimen = lab.make(kind, body).await?;
        let mut live = specimen.read().await?;
        live.as_object_mut().and_then(|fields| fields.shift_remove("gvc"));
        collect_unknown(&live, specimen.id.kind.schema(), kind, &mut paths);
    }
    Ok(if paths.is_empty() { "none".to_owned() } else { Vec::from_iter(paths).join(",") })
}

fn collect_unknown(value: &Value, field: &Field, path: &str, paths: &mut BTreeSet<String>) {
    match (value, &field.shape) {
        (Value::Object(entries), Shape::Object(_)) if !field.server => {
            for (key, child) in entries {
                // Any other key may be a name from the org.
                let is_field_name = key.len() <= 64 && key.chars().all(|letter| letter.is_ascii_alphanumeric());
                let path = format!("{path}.{}", if is_field_name { key } else { "*" });
                match field.known(key) {
                    Some(known) => collect_unknown(child, known, &path, paths),
                    None => _ = paths.insert(path),
                }
            }
        }
        (items, Shape::List(item)) if !field.server => {
            for child in list(items) {
                collect_unknown(child, item, path, paths);
            }
        }
        _ => {}
    }
}

/// Without it, an operator that has no status socket is slow to see a workload fail.
pub async fn list_health(lab: &Lab<'_>) -> Word {
    let workload = lab.make("workload", workload("standard")).await?;
    let listed = lab.api.list(workload.id.collection_path()).await?;
    Ok(if listed.iter().any(|item| item["health"].is_object()) { "shown" } else { "absent" })
}

pub async fn built_ins(lab: &Lab<'_>) -> Word {
    for path in ["group/superusers", "group/viewers", "auditctx/cpln"] {
        if lab.api.get(format!("{}/{path}", org_path(lab.org))).await?.is_none() {
            return Ok("incomplete");
        }
    }
    Ok("present")
}
