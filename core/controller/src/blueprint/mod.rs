//! A Blueprint: the kind that it defines, and the Release that each instance becomes.

mod edit;
mod instance;
pub(crate) mod instance_schema;

use std::collections::BTreeMap;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::{drop_nulls, text};
use aileron_manifest::resource::object_at;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_model::Object;
use aileron_protocol::operator::ServedKind;
use serde::Deserialize;
use serde_json::{Value, json};

use self::edit::{ACCEPTED, Terms, is_accepted};
use crate::client::{self, Address};
use crate::context::{Ending, ReconcileContext};
use crate::crds::own_kinds::{has_same_versions, is_established, of_instances};
use crate::finalizer::FINALIZER;
use crate::meta::ObjectMeta;
use crate::release::spec::Chart;
use crate::status::{Report, State, invalid, stalled, waiting};

/// On a CRD, the name of the Blueprint that it was made for.
const MADE_FOR: &str = "aileron.cpln.io/blueprint";

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Blueprint {
    group: String,
    kind: String,
    plural: Option<String>,
    version: Option<String>,
    pub schema: Value,
    chart: Value,
    #[serde(default)]
    values: Object,
    #[serde(default)]
    pub mappings: Vec<Mapping>,
    connection: Option<BTreeMap<String, String>>,
    #[serde(default)]
    delete_volume_sets: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mapping {
    pub from: String,
    to: String,
    /// What each value of the field becomes. Without it, the value is copied.
    pub choices: Option<Object>,
}

/// The kind that a Blueprint defines, if the operator may serve it.
pub(crate) fn served_kind(object: &Value, groups: &[String]) -> Option<ServedKind> {
    let served = Blueprint::read_kind(object).ok()?.served();
    groups.contains(&served.group).then_some(served)
}

impl Blueprint {
    /// A mistake in the rest must not leave its instances unattended.
    fn read_kind(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::deserialize(&object["spec"]).map_err(|error| format!("spec: {error}"))?;
        let ServedKind { group, version, plural, .. } = blueprint.served();
        if ![group, version, plural].iter().all(|name| names::is_object_name(name)) {
            return Err("spec: its group, version and plural must be lower-case names".to_owned());
        }
        Ok(blueprint)
    }

    pub fn read(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::read_kind(object)?;
        Chart::deserialize(&blueprint.chart).map_err(|error| format!("spec.chart: {error}"))?.source(None)?;
        let has_field = |path: &str| {
            path.split('.').try_fold(&blueprint.schema, |schema, key| schema["properties"].get(key)).is_some()
        };
        match blueprint.mappings.iter().find(|mapping| !has_field(&mapping.from)) {
            Some(mapping) => Err(format!("spec.mappings: the schema has no field `{}`", mapping.from)),
            None => Ok(blueprint),
        }
    }

    pub fn served(&self) -> ServedKind {
        let plural = self.plural.clone().unwrap_or(self.kind.to_lowercase() + "s");
        let version = self.version.clone().unwrap_or("v1".to_owned());
        ServedKind { group: self.group.clone(), version, kind: self.kind.clone(), plural }
    }

    /// `spec` has its defaults. `home` is where the chart's ConfigMap is, unless it says.
    pub fn release_for(&self, metadata: &Value, spec: &Value, home: &str) -> Result<Value, String> {
        let mut values = self.values.clone();
        for Mapping { from, to, choices } in &self.mappings {
            let Some(given) = from.split('.').try_fold(spec, |value, key| value.get(key)) else { continue };
            let value = choices.as_ref().map_or(Some(given), |choices| choices.get(&tags::as_text(given)));
            let value = value.ok_or_else(|| format!("spec.{from}: the Blueprint has no choice {given}"))?;
            let (parents, last) = to.rsplit_once('.').unwrap_or(("", to));
            let parent = parents.split('.').filter(|key| !key.is_empty()).try_fold(&mut values, object_at);
            let parent = parent.ok_or_else(|| format!("the Blueprint's values have no map at `{parents}`"))?;
            parent.insert(last.to_owned(), value.clone());
        }
        let mut chart = self.chart.clone();
        if let Some(Value::Object(config_map)) = chart.get_mut("configMap") {
            config_map.entry("namespace").or_insert(home.into());
        }
        let name = text(&metadata["name"]);
        let mut release = json!({
            "apiVersion": AILERON_API_VERSION,
            "kind": "Release",
            "metadata": {"name": name, "namespace": metadata["namespace"]},
            "spec": {"chart": chart, "values": values, "deleteVolumeSets": self.delete_volume_sets},
        });
        if let Some(keys) = &self.connection {
            release["spec"]["connection"] = json!({"secret": format!("{name}-connection"), "keys": keys});
        }
        drop_nulls(&mut release["metadata"]);
        Ok(release)
    }
}

impl ReconcileContext<'_> {
    pub async fn blueprint(&mut self) -> Result<Ending, Report> {
        if !self.task.config.shard.is_empty() {
            return Ok(Ending::NoStatus(None));
        }
        let groups = &self.task.config.blueprint_groups;
        let blueprint = match Blueprint::read_kind(&self.object) {
            Ok(blueprint) if groups.contains(&blueprint.group) => blueprint,
            // Its CRD and instances stay as they are.
            _ if self.meta().is_terminating() => return self.release_finalizer(FINALIZER).await,
            Ok(Blueprint { group, .. }) => {
                return Err(stalled("Forbidden", format!("{group} is not among the operator's `blueprints.groups`")));
            }
            Err(cause) => return Err(invalid(cause)),
        };
        let served = blueprint.served();
        let instances = Address::new(&format!("{}/{}", served.group, served.version), &served.plural, "", "");
        let address = instances.own_definition();
        let live = client::get(self.host, &address).await?;
        let is_ours = live.as_ref().is_some_and(|live| ObjectMeta::of(live).annotations[MADE_FOR] == self.meta().name);
        if self.meta().is_terminating() {
            if let Some(live) = &live
                && is_ours
                && !self.is_kept()?
            {
                if client::list(self.host, &instances, "limit=1").await?.is_empty() {
                    client::delete(self.host, &address, live).await?;
                } else if !self.is_definition_terminating().await? {
                    return Err(waiting("InUse", format!("it is deleted once there is no {}", served.kind)));
                }
            }
            return self.release_finalizer(FINALIZER).await;
        }
        Blueprint::read(&self.object).map_err(invalid)?;
        if live.is_some() && !is_ours {
            let message = format!("the CustomResourceDefinition {} is not this Blueprint's", address.name);
            return Err(stalled("Conflict", message));
        }
        self.set_finalizer(FINALIZER, true).await?;
        let mut definition = of_instances(&served, &blueprint.schema);
        definition["metadata"]["annotations"][MADE_FOR] = self.meta().name.into();
        definition["metadata"]["annotations"][ACCEPTED] = json!(Terms::of(&blueprint)).to_string().into();
        if let Some(live) = &live
            && is_established(live)
            && !is_accepted(&blueprint, live)
        {
            self.refuse_harmful_edit(&blueprint, live).await?;
        }
        let is_current = |live: &Value| client::satisfies(live, &definition) && has_same_versions(live, &definition);
        let live = match live.filter(is_current) {
            Some(live) => live,
            None => client::apply(self.host, &address, &definition, "").await?,
        };
        if !is_established(&live) {
            return Err(waiting("Progressing", format!("{} is not established yet", address.name)));
        }
        Ok(Ending::Report(Report::new(State::Ready, "Served", format!("{} is served", address.name))))
    }
}
