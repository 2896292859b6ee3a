//! What holds in one namespace: its defaults, its modes, its grants and its shard.

pub(crate) mod check;
pub(crate) mod grants;

use std::collections::BTreeMap;

use aileron_manifest::json::text;
use aileron_manifest::modes::Modes;
use aileron_manifest::read::Defaults;
use aileron_manifest::read::namespaces::{GVC, ORG};
use aileron_manifest::settings_file::help_with;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_model::link::{ResourceId, is_addressable};
use aileron_policy::fits;
use aileron_protocol::Setting;
use aileron_protocol::operator::{self, OperatorConfig};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::grants::{Grant, Provider};
use crate::meta::ObjectMeta;
use crate::parse;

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
pub(crate) struct NamespaceConfig {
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

/// What holds in a Namespace, or in one that is not known yet. The error is a mistake in `config`.
pub fn configure_namespace(
    config: &OperatorConfig,
    namespace: Option<&str>,
    providers: &[String],
) -> Result<operator::NamespaceConfig, String> {
    aileron_lint::Settings::default()
        .assign(&config.rules)
        .map_err(|cause| format!("--rule or AILERON_RULES: {cause}"))?;
    let read = |json: &str| parse::<Value>(json, "an object").map_err(|error| error.to_string());
    let providers = providers.iter().map(|json| read(json)).collect::<Result<Vec<_>, _>>()?;
    let own = NamespaceConfig::new(config, namespace.map(read).transpose()?.as_ref(), &providers)?;
    Ok(operator::NamespaceConfig {
        is_elsewhere: !own.is_unknown && !own.is_in(config),
        document: json!(own).to_string(),
    })
}

fn shards(config: &OperatorConfig) -> Result<Vec<Shard>, String> {
    let shards: Vec<Shard> = serde_json::from_str(if config.shards.is_empty() { "[]" } else { &config.shards })
        .map_err(|error| format!("the shards: {error}"))?;
    for (index, Shard { name, namespaces, labels }) in shards.iter().enumerate() {
        let is_taken = shards[..index].iter().any(|other| other.name == *name);
        if is_taken || !names::is_namespace(name) || namespaces.is_empty() && labels.is_empty() {
            return Err(format!("the shard {name:?} needs a name of its own, and `namespaces` or `labels`"));
        }
    }
    if !config.shard.is_empty() && !shards.iter().any(|shard| shard.name == config.shard) {
        return Err(format!("{:?} is not among the shards", config.shard));
    }
    Ok(shards)
}

impl NamespaceConfig {
    /// The error is a mistake in `config`.
    fn new(config: &OperatorConfig, namespace: Option<&Value>, providers: &[Value]) -> Result<NamespaceConfig, String> {
        let defaults = Modes::read(&json!({tags::MANAGEMENT: config.management, tags::DRIFT: config.drift}));
        let (defaults, shards) = (defaults.map_err(|error| format!("the default for {error}"))?, shards(config)?);
        let Some(meta) = namespace.map(ObjectMeta::of) else {
            return Ok(NamespaceConfig { is_unknown: true, ..NamespaceConfig::default() });
        };
        let (name, annotations) = (meta.name, meta.annotations);
        let holds = |shard: &&Shard| {
            (shard.namespaces.is_empty() || shard.namespaces.iter().any(|pattern| fits(pattern, name)))
                && shard.labels.iter().all(|(key, value)| meta.labels[key] == **value)
        };
        let all = providers.iter().filter_map(|object| Some(Provider::read(object).ok()?.grant));
        let mut own: Vec<Grant> = all.filter(|grant| grant.is_for(name)).collect();
        own.sort_by_cached_key(Grant::rank);
        let grants = config.is_namespaced.then_some(own);
        let only_org =
            grants.as_ref().and_then(|all| all.first().filter(|first| all.iter().all(|grant| grant.org == first.org)));
        let [org, gvc] = [ORG, GVC].map(|key| annotations[key].as_str().map(str::to_owned));
        let modes = read_modes(annotations);
        Ok(NamespaceConfig {
            is_unknown: false,
            mistake: modes.as_ref().err().map(|cause| format!("in the namespace {name}, {cause}")),
            org: org.or(only_org.map(|grant| grant.org.clone())),
            gvc,
            modes: modes.unwrap_or_default().over(&defaults),
            is_terminating: meta.is_terminating(),
            is_apart: config.is_namespaced || !shards.is_empty(),
            shard: shards.iter().find(holds).map(|shard| shard.name.clone()).unwrap_or_default(),
            grants,
        })
    }

    /// Whether it is this process's to work on.
    pub fn is_in(&self, config: &OperatorConfig) -> bool {
        self.shard == config.shard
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
    let known = [&tags::MODES[..], &[ORG, GVC]].concat();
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
