//! The tags that redeploy a workload when a secret that it reads changes.

use std::collections::{BTreeSet, HashMap};

use aileron_manifest::tags::SECRET_DIGEST;
use aileron_model::link::ResourceId;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::reconcile::{Answer, Api, BatchError};
use aileron_manifest::json::{list, text};
use aileron_manifest::resource::{Resource, object_at};
use aileron_protocol::api::Request;

const NO_SUCH_SECRET: &str = "secret-does-not-exist";

/// Gives each workload a digest of every secret that it reads. Those that the release does not hold are fetched.
pub(super) async fn stamp(api: Api<'_>, resources: &mut [Resource]) -> Result<(), BatchError> {
    let mut digests = own_digests(resources);
    let mut asked = BTreeSet::new();
    let read = resources.iter().flat_map(secrets_read_by);
    let others: Vec<ResourceId> =
        read.filter(|id| !digests.contains_key(&id.path()) && asked.insert(id.path())).collect();
    let live = api
        .send_all(
            "reveal a secret that a workload reads",
            others.iter().map(Request::reveal).collect(),
            Answer::resource,
        )
        .await?;
    for (id, live) in others.iter().zip(live) {
        digests
            .insert(id.path(), live.as_ref().and_then(|it| it.get("data")).map_or(NO_SUCH_SECRET.to_owned(), digest));
    }
    tag(resources, &digests);
    Ok(())
}

/// The same with no request, and so only for the secrets among the resources.
pub fn stamp_with_own_secrets(resources: &mut [Resource]) {
    tag(resources, &own_digests(resources));
}

/// Brings the digests that are there already up to date with the secrets among the resources.
pub fn restamp(resources: &mut [Resource]) {
    let digests = own_digests(resources);
    let is_stamped =
        |it: &&mut Resource| aileron_manifest::tags::of(&it.fields).any(|(key, _)| key.starts_with(SECRET_DIGEST));
    for resource in resources.iter_mut().filter(is_stamped) {
        tag(std::slice::from_mut(resource), &digests);
    }
}

/// By link.
fn own_digests(resources: &[Resource]) -> HashMap<String, String> {
    let secrets = resources.iter().filter(|it| it.id.kind.has_secret_data);
    secrets
        .filter_map(|it| Some((it.id.path(), digest(it.fields.get("data").filter(|data| !data.is_null())?))))
        .collect()
}

fn tag(resources: &mut [Resource], digests: &HashMap<String, String>) {
    for resource in resources {
        for secret in secrets_read_by(resource) {
            let tag =
                digests.get(&secret.path()).map(|it| (format!("{SECRET_DIGEST}{}", secret.name), it.as_str().into()));
            if let Some(tags) = object_at(&mut resource.fields, "tags") {
                tags.extend(tag);
            }
        }
    }
}

/// In its containers' variables and volumes, which is where `cpln helm` looks.
fn secrets_read_by(resource: &Resource) -> Vec<ResourceId> {
    let spec = resource.fields.get("spec").filter(|_| resource.id.kind.has_deployments).unwrap_or(&Value::Null);
    let uris = list(&spec["containers"]).iter().flat_map(|container| {
        let values = list(&container["env"]).iter().map(|variable| &variable["value"]);
        values.chain(list(&container["volumes"]).iter().map(|volume| &volume["uri"]))
    });
    let links = uris
        .map(text)
        .filter(|uri| !uri.starts_with("//"))
        .filter_map(|uri| resource.id.resolve(uri.split('.').next()?));
    links.filter(|id| id.kind.has_secret_data && id.org == resource.id.org).collect()
}

/// Of the JSON with its keys as written, so that both tools get the same.
fn digest(data: &Value) -> String {
    format!("{:x}", Sha256::digest(data.to_string()))
}
