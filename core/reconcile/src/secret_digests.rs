//! The tags by which `cpln helm` redeploys a workload when a secret changes. A chart's workloads get exactly the same,
//! or each tool would restart what the other deployed.

use std::collections::{BTreeSet, HashMap};

use aileron_manifest::json::{list, text};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::tags::{self, SECRET_DIGEST};
use aileron_model::link::ResourceId;
use aileron_protocol::api::Request;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::api::{Answer, Api, BatchError};

const NO_SUCH_SECRET: &str = "secret-does-not-exist";

/// Gives each workload a digest of every secret that it reads. Those that the release does not hold are fetched.
pub(crate) async fn stamp(api: Api<'_>, resources: &mut [Resource]) -> Result<(), BatchError> {
    let mut digests = own_digests(resources);
    let mut asked = BTreeSet::new();
    let read = resources.iter().flat_map(secrets_read_by);
    let others: Vec<ResourceId> =
        read.filter(|id| !digests.contains_key(&id.path()) && asked.insert(id.path())).collect();
    let requests = others.iter().map(Request::reveal).collect();
    let lives = api.send_all("reveal a secret that a workload reads", requests, Answer::resource).await?;
    for (id, live) in others.iter().zip(lives) {
        let data = live.as_ref().and_then(|live| live.get("data"));
        digests.insert(id.path(), data.map_or(NO_SUCH_SECRET.to_owned(), digest));
    }
    tag(resources, &digests);
    Ok(())
}

/// The same with no request, and so only for the secrets among the resources.
pub fn stamp_with_own_secrets(resources: &mut [Resource]) {
    tag(resources, &own_digests(resources));
}

/// Brings the digests that are there already up to date with the secrets among the resources.
pub(crate) fn restamp(resources: &mut [Resource]) {
    let digests = own_digests(resources);
    for resource in resources {
        if tags::of(&resource.fields).any(|(key, _)| key.starts_with(SECRET_DIGEST)) {
            tag(std::slice::from_mut(resource), &digests);
        }
    }
}

/// By link.
fn own_digests(resources: &[Resource]) -> HashMap<String, String> {
    let mut digests = HashMap::new();
    for Resource { id, fields, .. } in resources.iter().filter(|resource| resource.id.kind.has_secret_data) {
        if let Some(data) = fields.get("data").filter(|data| !data.is_null()) {
            digests.insert(id.path(), digest(data));
        }
    }
    digests
}

fn tag(resources: &mut [Resource], digests: &HashMap<String, String>) {
    for resource in resources {
        for secret in secrets_read_by(resource) {
            if let (Some(own), Some(digest)) = (object_at(&mut resource.fields, "tags"), digests.get(&secret.path())) {
                own.insert(format!("{SECRET_DIGEST}{}", secret.name), digest.as_str().into());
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
    let uris = uris.map(text).filter(|uri| !uri.starts_with("//"));
    let links = uris.filter_map(|uri| resource.id.resolve(uri.split('.').next()?));
    links.filter(|id| id.kind.has_secret_data && id.org == resource.id.org).collect()
}

/// Of the JSON with its keys as written, so that both tools get the same.
fn digest(data: &Value) -> String {
    format!("{:x}", Sha256::digest(data.to_string()))
}
