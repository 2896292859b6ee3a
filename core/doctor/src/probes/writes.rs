//! What a POST, a PUT and a PATCH do.

use aileron_manifest::json::list;
use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use super::{dictionary, is_refused, policy, query, volume_set, workload};
use crate::lab::{Lab, Result, Specimen};

type Word = Result<&'static str>;

pub async fn dry_run(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({"description": "before"})).await?;
    let mut body = group.body.clone();
    body["description"] = "after".into();
    group.send(Method::Put, "?dryRun=true", Some(body)).await?.accepted()?;
    Ok(if group.read().await?["description"] == "after" { "stored" } else { "honoured" })
}

pub async fn stale_version(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({})).await?;
    let first = group.read().await?;
    group.patch(json!({"description": "second"})).await?.accepted()?;
    let put = group.put(|body| (body["id"], body["version"]) = (first["id"].clone(), first["version"].clone())).await?;
    let patch = group.patch(json!({"id": first["id"], "version": first["version"], "description": "third"})).await?;
    let is_conflict = put.status == 409 && patch.status == 409;
    Ok(match (is_refused(put)?, is_refused(patch)?) {
        (true, true) if is_conflict => "refused",
        (true, true) => "refused-without-409",
        (false, false) => "ignored",
        (true, false) => "ignored-by-patch",
        (false, true) => "ignored-by-put",
    })
}

pub async fn post_existing(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({})).await?;
    let again = lab.api.send(Request::new(Method::Post, group.id.collection_path(), Some(group.body))).await?;
    if again.status == 409 {
        return Ok("refused");
    }
    Ok(if is_refused(again)? { "refused-without-409" } else { "overwrites" })
}

/// Makes a resource with a field that has no default, and leaves that out of a PUT.
pub async fn omitted_field(lab: &Lab<'_>, kind: &str) -> Word {
    let (mut body, parent, key, value) = match kind {
        "gvc" => (json!({"spec": {}}), "/spec", "env", json!([{"name": "PROBE", "value": "1"}])),
        "group" => (json!({}), "", "memberQuery", query()),
        "identity" => {
            (json!({}), "", "networkResources", json!([{"name": "probe", "IPs": ["192.0.2.1"], "ports": [443]}]))
        }
        "policy" => (json!({"targetKind": "group"}), "", "targetQuery", query()),
        "secret" => (dictionary(), "/data", "third", json!("made-up")),
        "volumeset" => (
            volume_set(),
            "/spec",
            "autoscaling",
            json!({"maxCapacity": 20, "minFreePercentage": 10, "scalingFactor": 1.5}),
        ),
        _ => (workload("standard"), "/spec", "securityOptions", json!({"filesystemGroupId": 1000})),
    };
    if kind == "policy" {
        body["targetLinks"] = json!([format!("//group/{}", lab.prefix)]);
    }
    set(&mut body, parent, key, Some(value));
    let specimen = lab.make(kind, body).await?;
    specimen.put(|body| set(body, parent, key, None)).await?.accepted()?;
    let is_kept = specimen
        .read()
        .await?
        .pointer(&format!("{parent}/{key}"))
        .is_some_and(|kept| !kept.is_null() && *kept != json!([]));
    Ok(if is_kept { "merges" } else { "replaces" })
}

fn set(body: &mut Value, parent: &str, key: &str, value: Option<Value>) {
    if let Some(Value::Object(fields)) = body.pointer_mut(parent) {
        match value {
            Some(value) => fields.insert(key.to_owned(), value),
            None => fields.shift_remove(key),
        };
    }
}

pub async fn omitted_tag(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({"tags": {"stays": "1", "goes": "1"}})).await?;
    group.put(|body| set(body, "/tags", "goes", None)).await?.accepted()?;
    Ok(if group.read().await?["tags"]["goes"].is_null() { "replaces" } else { "merges" })
}

pub async fn put_reply(lab: &Lab<'_>) -> Word {
    let reply =
        lab.make("group", json!({})).await?.put(|body| body["description"] = "after".into()).await?.accepted()?;
    Ok(if reply.is_some_and(|body| body.contains_key("name")) { "object" } else { "empty" })
}

pub async fn version_bump(lab: &Lab<'_>) -> Word {
    let group = lab.make("group", json!({"description": "same"})).await?;
    let before = group.read().await?;
    group.put(|_| {}).await?.accepted()?;
    Ok(if group.read().await?["version"] == before["version"] { "on-change" } else { "always" })
}

/// The key belongs to an account that no policy names, and is dropped unread.
pub async fn account_keys(lab: &Lab<'_>) -> Word {
    let account = lab.make("serviceaccount", json!({})).await?;
    account.send(Method::Post, "/-addKey", Some(json!({"description": "probe"}))).await?.accepted()?;
    account.put(|body| body["keys"] = json!([])).await?.accepted()?;
    Ok(if list(&account.read().await?["keys"]).is_empty() { "named" } else { "kept" })
}

pub async fn retain(lab: &Lab<'_>) -> Word {
    let resource = |name, address| json!({"name": name, "IPs": [address], "ports": [443]});
    let resources = [resource("first", "192.0.2.1"), resource("second", "192.0.2.2")];
    let identity = lab.make("identity", json!({"networkResources": resources})).await?;
    if is_refused(identity.patch(json!({"$retain/networkResources": ["first"]})).await?)? {
        return Ok("refused");
    }
    Ok(if list(&identity.read().await?["networkResources"]).len() == 1 { "named" } else { "ignored" })
}

pub async fn patch_unnamed(lab: &Lab<'_>) -> Word {
    let workload = lab.make("workload", workload("standard")).await?;
    let container = json!({"name": "main", "$patch/ports": [{"number": 8080, "protocol": "http2"}]});
    if is_refused(workload.patch(json!({"spec": {"$patch/containers": [container]}})).await?)? {
        return Ok("refused");
    }
    let ports = workload.read().await?["spec"]["containers"][0]["ports"].clone();
    Ok(if list(&ports).len() == 1 && ports[0]["protocol"] == "http2" { "matched" } else { "unmatched" })
}

pub async fn secret_type(lab: &Lab<'_>) -> Word {
    let secret = lab.make("secret", dictionary()).await?;
    let patch = json!({"type": "opaque", "$replace/data": {"payload": "made-up", "encoding": "plain"}});
    changes(&secret, patch, "type").await
}

pub async fn policy_target_kind(lab: &Lab<'_>) -> Word {
    changes(&lab.make("policy", policy()).await?, json!({"targetKind": "agent"}), "targetKind").await
}

async fn changes(specimen: &Specimen<'_>, patch: Value, key: &str) -> Word {
    if is_refused(specimen.patch(patch.clone()).await?)? {
        return Ok("fixed");
    }
    Ok(if specimen.read().await?[key] == patch[key] { "changeable" } else { "silently-kept" })
}
