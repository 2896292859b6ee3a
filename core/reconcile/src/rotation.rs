//! Getting a changed secret to the workloads that read it, which the platform does only when it redeploys them.
//!
//! The write that changes a secret's data also tags the secret with the time. A workload's tag has the times that it was
//! deployed with, and writing a later one redeploys it. So a run that dies between the two is finished by the next, no
//! tag says anything of the data, and a secret that has never been changed this way redeploys nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::UNIX_EPOCH;

use aileron_manifest::json::{list, text};
use aileron_manifest::tags::{self, DATA_CHANGED, DEPLOY_TIMESTAMP, DEPLOYED_WITH};
use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind};
use aileron_model::link::ResourceId;
use serde_json::Value;

use crate::api::{Api, BatchError};
use crate::retention::Listing;

/// The version of both tags' formats.
const V1: &str = "v1/";
/// How far the server's clock may be ahead of the one that timed a change.
const CLOCK_SKEW_MS: u64 = 5 * 60_000;

/// When a secret got the data that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rotation {
    /// In milliseconds since 1970.
    At(u64),
    /// This run has created it, so a workload that was there already has another value, or none.
    Created,
}

impl Rotation {
    /// What a live secret's tag says.
    pub fn of(secret: &Object) -> Option<Rotation> {
        Some(Rotation::At(tags::get(secret, DATA_CHANGED)?.as_str()?.strip_prefix(V1)?.parse().ok()?))
    }

    /// The time for a change to this secret. It is after the last, whatever the clock says.
    pub(crate) fn next_time(secret: &Object, now: u64) -> u64 {
        if let Some(Rotation::At(last)) = Rotation::of(secret) { now.max(last.saturating_add(1)) } else { now }
    }

    pub(crate) fn tag(time: u64) -> Value {
        format!("{V1}{time}").into()
    }
}

/// The secrets that a workload's containers read. `gvc` has the variables that they may inherit.
pub fn secrets_read(id: &ResourceId, workload: &Object, gvc: Option<&Object>) -> Vec<ResourceId> {
    let shared = gvc.and_then(|gvc| gvc.get("spec")).unwrap_or(&Value::Null);
    let mut found = Vec::new();
    for container in containers(id, workload) {
        let inherited = if container["inheritEnv"] == true { shared } else { &Value::Null };
        let own_names: HashSet<&str> = list(&container["env"]).iter().map(|variable| text(&variable["name"])).collect();
        let from_gvc = list(&inherited["env"]).iter().filter(|variable| !own_names.contains(text(&variable["name"])));
        let values = list(&container["env"]).iter().chain(from_gvc).map(|variable| &variable["value"]);
        for uri in values.chain(list(&container["volumes"]).iter().map(|volume| &volume["uri"])).map(text) {
            if uri.starts_with("cpln://secret/") {
                found.extend(id.resolve(uri));
            }
        }
        for source in list(&container["envFrom"]).iter().chain(list(&inherited["envFrom"])) {
            found.extend(id.resolve_name("secret", text(&source["secretRef"]["name"])));
        }
    }
    found.sort_by(|one, other| one.name.cmp(&other.name));
    found.dedup();
    found
}

/// Whether it is a workload that takes its GVC's variables.
pub fn inherits(id: &ResourceId, workload: &Object) -> bool {
    containers(id, workload).iter().any(|container| container["inheritEnv"] == true)
}

fn containers<'a>(id: &ResourceId, workload: &'a Object) -> &'a [Value] {
    workload.get("spec").filter(|_| id.kind.has_deployments).map_or(&[], |spec| list(&spec["containers"]))
}

/// The names of the secrets that have changed since the workload was deployed.
pub fn overdue<'a>(rotations: &'a [(String, Rotation)], workload: &Object, now: u64) -> Vec<&'a str> {
    let deployed_with = deployed_with(workload);
    let forced = time(tags::get(workload, DEPLOY_TIMESTAMP)).filter(|time| *time <= now);
    let created = time(workload.get("created")).map(|time| time.saturating_sub(CLOCK_SKEW_MS));
    let is_overdue = |(name, rotation): &&(String, Rotation)| match *rotation {
        Rotation::Created => true,
        Rotation::At(at) => deployed_with.get(name.as_str()) < Some(&at) && forced.max(created) <= Some(at),
    };
    rotations.iter().filter(is_overdue).map(|(name, _)| name.as_str()).collect()
}

/// The tag for a write of this workload, unless it needs none. `is_redeploy` means that nothing else changes.
pub(crate) fn next_tag(rotations: &[(String, Rotation)], workload: &Object, is_redeploy: bool) -> Option<Value> {
    let mut times = deployed_with(workload);
    for (name, rotation) in rotations {
        let last = times.get(name.as_str()).copied().unwrap_or_default();
        match *rotation {
            Rotation::At(at) => times.insert(name, at.max(last)),
            Rotation::Created if is_redeploy => times.insert(name, last.saturating_add(1)),
            Rotation::Created => None,
        };
    }
    let entries: Vec<String> = times.iter().map(|(name, time)| format!("{name}={time}")).collect();
    (!entries.is_empty()).then(|| format!("{V1}{}", entries.join(",")).into())
}

fn deployed_with(workload: &Object) -> BTreeMap<&str, u64> {
    let tag = tags::get(workload, DEPLOYED_WITH).and_then(|tag| tag.as_str()?.strip_prefix(V1)).unwrap_or_default();
    let entries = tag.split(',').filter_map(|entry| entry.split_once('='));
    entries.filter_map(|(name, time)| Some((name, time.parse().ok()?))).collect()
}

fn time(timestamp: Option<&Value>) -> Option<u64> {
    let time = humantime::parse_rfc3339(timestamp?.as_str()?).ok()?;
    time.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

/// A live workload, and the secrets that it reads.
pub struct Reader {
    /// Which.
    pub id: ResourceId,
    /// Its `id`, `tags` and `created`, as a list shows them.
    pub live: Object,
    /// At least one.
    pub secrets: Vec<ResourceId>,
}

/// Every workload that the token can see, and that reads a secret. `gvcs` are looked in even if it cannot list them.
pub async fn readers(api: Api<'_>, org: &str, gvcs: BTreeSet<String>) -> Result<Vec<Reader>, BatchError> {
    let kinds: Vec<&Kind> = KINDS.iter().filter(|kind| kind.has_deployments || kind.cascades).collect();
    let (mut listed_gvcs, mut heirs, mut readers) = (HashMap::new(), Vec::new(), Vec::new());
    let mut note = |id: ResourceId, mut live: Object, gvc: Option<&Object>| {
        let secrets = secrets_read(&id, &live, gvc);
        if !secrets.is_empty() {
            live.retain(|key, _| ["id", "tags", "created"].contains(&key.as_str()));
            readers.push(Reader { id, live, secrets });
        }
    };
    let take = |id: ResourceId, live: Object| match id.kind.cascades {
        true => _ = listed_gvcs.insert(id, live),
        false if inherits(&id, &live) => heirs.push((id, live)),
        false => note(id, live, None),
    };
    Listing::new(api, "find the workloads that read it", org).visible(&kinds, gvcs, take).await?;
    for (id, live) in heirs {
        let gvc = id.parent().and_then(|gvc| listed_gvcs.get(&gvc));
        note(id, live, gvc);
    }
    readers.sort_by_cached_key(|reader| reader.id.path());
    Ok(readers)
}

/// What to say on a secret of the readers, in `names`, that someone else has to redeploy.
pub fn stale_readers_note(names: &str, is_new: bool) -> String {
    let value = if is_new { "any earlier secret of this name" } else { "the old value" };
    format!("not managed here, and so left with {value} until `cpln workload force-redeployment`: {names}")
}
