//! What holds in one namespace: its defaults, its modes, its grants and its shard.

use std::collections::BTreeMap;

use aileron_model::link::{ResourceId, is_addressable};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Grant, Provider};
use aileron_manifest::json::text;
use aileron_manifest::modes::{self, Modes};
use aileron_manifest::read::Defaults;
use aileron_manifest::settings_file::help_with;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_policy::fits;
use aileron_protocol::Setting;

const ORG: &str = "aileron.cpln.io/org";
const GVC: &str = "aileron.cpln.io/gvc";

/// The operator's settings.
#[derive(Clone, Debug, Default)]
pub struct House {
    /// A namespace gets only what a ProviderConfig grants it.
    pub is_namespaced: bool,
    /// The default management mode.
    pub management: String,
    /// The default drift mode.
    pub drift: String,
    /// Every shard, as JSON. The first that matches has a namespace, and the main process has the rest.
    pub shards: String,
    /// This process's; empty for the main one.
    pub shard: String,
    /// The operator's own.
    pub namespace: String,
    /// Where Releases may get charts.
    pub chart_sources: Vec<String>,
    /// The API groups in which Blueprints may define kinds.
    pub blueprint_groups: Vec<String>,
    /// Between looks.
    pub interval_ms: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shard {
    name: String,
    #[serde(default)]
    namespaces: Vec<String>,
    #[serde(default)]
    labels: BTreeMap<String, String>,
}

/// The default is a namespace with no annotations, in a cluster with no settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Precinct {
    /// The namespace has not been seen yet, so nothing can be decided.
    pub is_unknown: bool,
    pub mistake: Option<String>,
    pub org: Option<String>,
    pub gvc: Option<String>,
    pub modes: Modes,
    /// `None` if any token may be used.
    pub grants: Option<Vec<Grant>>,
    /// Objects in other namespaces are out of sight or are another tenant's, so their tags must be heeded.
    pub is_apart: bool,
    /// The namespace is being deleted, and so is every object in it, though not all may say so yet.
    pub is_terminating: bool,
    shard: String,
}

impl House {
    fn shards(&self) -> Result<Vec<Shard>, String> {
        let shards: Vec<Shard> = serde_json::from_str(if self.shards.is_empty() { "[]" } else { &self.shards })
            .map_err(|error| format!("the shards: {error}"))?;
        let is_unfit = |(index, it): &(usize, &Shard)| {
            !names::is_namespace(&it.name)
                || it.namespaces.is_empty() && it.labels.is_empty()
                || shards[..*index].iter().any(|other| other.name == it.name)
        };
        match shards.iter().enumerate().find(is_unfit) {
            Some((_, shard)) => {
                Err(format!("the shard {:?} needs a name of its own, and `namespaces` or `labels`", shard.name))
            }
            None if !self.shard.is_empty() && !shards.iter().any(|it| it.name == self.shard) => {
                Err(format!("{:?} is not among the shards", self.shard))
            }
            None => Ok(shards),
        }
    }

    pub(super) fn is_main(&self) -> bool {
        self.shard.is_empty()
    }
}

impl Precinct {
    /// The error is a mistake in `house`.
    pub fn new(house: &House, namespace: Option<&Value>, providers: &[Value]) -> Result<Precinct, String> {
        let defaults = Modes::read(&json!({modes::MANAGEMENT: house.management, modes::DRIFT: house.drift}));
        let (defaults, shards) = (defaults.map_err(|error| format!("the default for {error}"))?, house.shards()?);
        let Some(metadata) = namespace.map(|it| &it["metadata"]) else {
            return Ok(Precinct { is_unknown: true, ..Precinct::default() });
        };
        let (name, annotations) = (text(&metadata["name"]), &metadata["annotations"]);
        let holds = |shard: &&Shard| {
            (shard.namespaces.is_empty() || shard.namespaces.iter().any(|pattern| fits(pattern, name)))
                && shard.labels.iter().all(|(key, value)| metadata["labels"][key] == **value)
        };
        let granted = providers
            .iter()
            .filter_map(|object| Provider::read(object).ok())
            .map(|it| it.grant)
            .filter(|it| it.is_for(name));
        let grants = house.is_namespaced.then(|| granted.collect::<Vec<_>>());
        let only_org =
            grants.as_ref().and_then(|all| all.first().filter(|first| all.iter().all(|it| it.org == first.org)));
        let [org, gvc] = [ORG, GVC].map(|key| annotations[key].as_str().map(str::to_owned));
        let modes = read_modes(annotations);
        Ok(Precinct {
            is_unknown: false,
            mistake: modes.as_ref().err().map(|cause| format!("in the namespace {name}, {cause}")),
            org: org.or(only_org.map(|grant| grant.org.clone())),
            gvc,
            modes: modes.unwrap_or_default().over(&defaults),
            is_terminating: metadata["deletionTimestamp"].is_string(),
            is_apart: house.is_namespaced || !shards.is_empty(),
            shard: shards.iter().find(holds).map(|shard| shard.name.clone()).unwrap_or_default(),
            grants,
        })
    }

    /// Whether it is this process's to work on.
    pub fn is_in(&self, house: &House) -> bool {
        self.shard == house.shard
    }

    /// An object that has synced stays where it is, whatever the namespace says by now.
    pub fn defaults(&self, pinned: Option<&ResourceId>) -> Defaults {
        let [org, gvc] = match pinned {
            Some(id) => [Some(id.org.clone()), id.gvc.clone()],
            None => [self.org.clone(), self.gvc.clone()],
        };
        let setting = |value| Setting { value, from_flag: false };
        Defaults { org: org.map(setting), gvc: gvc.map(setting), ..Defaults::default() }
    }
}

fn read_modes(annotations: &Value) -> Result<Modes, String> {
    let known = [&modes::KEYS[..], &[ORG, GVC]].concat();
    for (key, value) in annotations.as_object().into_iter().flatten() {
        if key.starts_with(tags::PREFIX) && !known.contains(&key.as_str()) {
            return Err(format!("`{key}` means nothing; {}", help_with(key, &known)));
        }
        if [ORG, GVC].contains(&key.as_str()) && !is_addressable(text(value)) {
            return Err(format!("`{key}` is not a name"));
        }
    }
    Modes::read(annotations).map_err(|error| error.to_string())
}
