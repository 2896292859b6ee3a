//! What may be deleted, and what is said of a resource that is not there.

use aileron_model::link::ResourceId;
use aileron_protocol::api::{Method, Request};
use serde_json::json;

use super::{is_refused, volume_set, workload};
use crate::lab::{Lab, Result};

type Word = Result<&'static str>;

/// Of a kind that the token has just shown that it may read.
pub async fn missing_status(lab: &Lab<'_>) -> Result<String> {
    let group = lab.make("group", json!({})).await?;
    group.read().await?;
    let answer = lab.api.send(Request::get(ResourceId { name: lab.new_name(), ..group.id }.path())).await?;
    match answer.status {
        404 if !answer.is_not_found() => Ok("404-in-another-format".to_owned()),
        403 | 404 => Ok(answer.status.to_string()),
        _ => answer.accepted().map(|_| "200".to_owned()),
    }
}

pub async fn protected(lab: &Lab<'_>) -> Word {
    // A 403 says something only if the token may delete other groups.
    lab.make("group", json!({})).await?.delete().await?.accepted()?;
    let group = lab.make("group", json!({"tags": {"cpln/protected": "true"}})).await?;
    let answer = group.delete().await?;
    Ok(if answer.status == 403 || is_refused(answer)? { "refused" } else { "allowed" })
}

pub async fn mounted(lab: &Lab<'_>) -> Word {
    let (volume_set, mut body) = (lab.make("volumeset", volume_set()).await?, workload("stateful"));
    body["spec"]["containers"][0]["volumes"] =
        json!([{"uri": format!("cpln://volumeset/{}", volume_set.id.name), "path": "/data"}]);
    lab.make("workload", body).await?;
    Ok(if is_refused(volume_set.delete().await?)? { "refused" } else { "allowed" })
}

pub async fn while_deleting(lab: &Lab<'_>) -> Word {
    let workload = lab.make("workload", workload("standard")).await?;
    workload.delete().await?.accepted()?;
    Ok(if workload.send(Method::Get, "", None).await?.status == 200 { "readable" } else { "gone-by-the-next-request" })
}

pub async fn full_gvc(lab: &Lab<'_>) -> Word {
    let gvc = lab.make("gvc", json!({"spec": {}})).await?;
    lab.make_named("identity", Some(gvc.id.name.clone()), lab.new_name(), json!({})).await?;
    Ok(if is_refused(gvc.delete().await?)? { "refused" } else { "cascades" })
}
