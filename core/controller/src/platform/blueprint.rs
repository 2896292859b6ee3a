//! A Blueprint: the kind that it defines, and the Release that each instance becomes.

use std::collections::BTreeMap;

use aileron_model::Object;
use serde::Deserialize;
use serde_json::{Value, json};

use super::blueprint_edit::{ACCEPTED, Terms, is_accepted};
use super::cluster::{self, Address};
use super::{Ending, ReconcileContext, ServedKind, crds, inventory, spec, stalled, waiting};
use crate::operate::FINALIZER;
use crate::operate::status::{Report, State};
use aileron_manifest::json::text;
use aileron_manifest::resource::object_at;
use aileron_manifest::tags;

/// On a CRD, the name of the Blueprint that it was made for.
const MADE_FOR: &str = "aileron.cpln.io/blueprint";

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Blueprint {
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
pub(super) struct Mapping {
    pub from: String,
    to: String,
    /// What each value of the field becomes. Without it, the value is copied.
    pub choices: Option<Object>,
}

/// The kind that a Blueprint defines, if the operator may serve it.
pub fn served_kind(object: &Value, groups: &[String]) -> Option<ServedKind> {
    Blueprint::read_kind(object).ok().map(|it| it.served()).filter(|served| groups.contains(&served.group))
}

impl Blueprint {
    /// A mistake in the rest must not leave its instances unattended.
    fn read_kind(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::deserialize(&object["spec"]).map_err(|error| format!("spec: {error}"))?;
        let ServedKind { group, version, plural, .. } = blueprint.served();
        let is_sound = [group, version, plural].iter().all(|it| aileron_manifest::translate::names::is_object_name(it));
        if is_sound {
            Ok(blueprint)
        } else {
            Err("spec: its group, version and plural must be lower-case names".to_owned())
        }
    }

    pub fn read(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::read_kind(object)?;
        spec::Chart::deserialize(&blueprint.chart).map_err(|error| format!("spec.chart: {error}"))?.source(None)?;
        let has_field = |path: &str| {
            path.split('.').try_fold(&blueprint.schema, |schema, key| schema["properties"].get(key)).is_some()
        };
        match blueprint.mappings.iter().find(|mapping| !has_field(&mapping.from)) {
            Some(mapping) => Err(format!("spec.mappings: the schema has no field `{}`", mapping.from)),
            None => Ok(blueprint),
        }
    }

    pub fn served(&self) -> ServedKind {
        let (plural, version) = (
            self.plural.clone().unwrap_or(self.kind.to_lowercase() + "s"),
            self.version.clone().unwrap_or("v1".to_owned()),
        );
        ServedKind { group: self.group.clone(), version, kind: self.kind.clone(), plural }
    }

    /// `spec` has its defaults. `home` is where the chart's ConfigMap is, unless it says.
    pub fn release_for(&self, metadata: &Value, spec: &Value, home: Option<&str>) -> Result<Value, String> {
        let mut values = self.values.clone();
        for Mapping { from, to, choices } in &self.mappings {
            let Some(given) = from.split('.').try_fold(spec, |value, key| value.get(key)) else { continue };
            let value = choices.as_ref().map_or(Some(given), |choices| choices.get(&tags::as_text(given)));
            let value = value.ok_or_else(|| format!("spec.{from}: the Blueprint has no choice {given}"))?;
            let (parents, last) = to.rsplit_once('.').unwrap_or(("", to));
            let parent = parents.split('.').filter(|key| !key.is_empty()).try_fold(&mut values, object_at);
            parent
                .ok_or_else(|| format!("the Blueprint's values have no map at `{parents}`"))?
                .insert(last.to_owned(), value.clone());
        }
        let mut chart = self.chart.clone();
        if let (Some(Value::Object(config_map)), Some(home)) = (chart.get_mut("configMap"), home) {
            config_map.entry("namespace").or_insert(home.into());
        }
        let name = text(&metadata["name"]);
        let mut release = json!({
            "apiVersion": aileron_manifest::crd_kinds::AILERON_API_VERSION,
            "kind": "Release",
            "metadata": {"name": name, "namespace": metadata["namespace"]},
            "spec": {"chart": chart, "values": values, "deleteVolumeSets": self.delete_volume_sets},
        });
        if let Some(keys) = &self.connection {
            release["spec"]["connection"] = json!({"secret": format!("{name}-connection"), "keys": keys});
        }
        aileron_manifest::json::drop_nulls(&mut release["metadata"]);
        Ok(release)
    }
}

impl ReconcileContext<'_> {
    pub(super) async fn blueprint(&mut self) -> Result<Ending, Report> {
        if !self.task.config.shard.is_empty() {
            return Ok(Ending::Silence(None));
        }
        let allowed = |blueprint: Blueprint| {
            if self.task.config.blueprint_groups.contains(&blueprint.group) {
                return Ok(blueprint);
            }
            Err(stalled(
                "Forbidden",
                format_args!("{} is not among the operator's `blueprints.groups`", blueprint.group),
            ))
        };
        let blueprint =
            match Blueprint::read_kind(&self.object).map_err(|cause| stalled("Invalid", cause)).and_then(allowed) {
                // Its CRD and instances stay as they are.
                Err(_) if self.is_terminating() => return self.depart().await,
                blueprint => blueprint?,
            };
        let served = blueprint.served();
        let instances = Address::new(&format!("{}/{}", served.group, served.version), &served.plural, "", "");
        let address = instances.own_definition();
        let live = cluster::get(self.host, &address).await?;
        let is_ours = live.as_ref().is_some_and(|live| live["metadata"]["annotations"][MADE_FOR] == self.name());
        if self.is_terminating() {
            if let (true, Some(live)) = (is_ours && !inventory::is_kept(&self.object), &live) {
                if !cluster::list(self.host, &instances, "limit=1").await?.is_empty() {
                    let own_kind = self.address().own_definition();
                    let is_kind_going = cluster::get(self.host, &own_kind)
                        .await?
                        .is_none_or(|it| it["metadata"]["deletionTimestamp"].is_string());
                    return if is_kind_going {
                        self.depart().await
                    } else {
                        Err(waiting("InUse", format!("it is deleted once there is no {}", served.kind)))
                    };
                }
                cluster::delete(self.host, &address, live).await?;
            }
            return self.depart().await;
        }
        Blueprint::read(&self.object).map_err(|cause| stalled("Invalid", cause))?;
        if live.is_some() && !is_ours {
            return Err(stalled(
                "Conflict",
                format_args!("the CustomResourceDefinition {} is not this Blueprint's", address.name),
            ));
        }
        self.set_finalizer(FINALIZER, true).await?;
        let mut definition = crds::of_instances(&served, &blueprint.schema);
        definition["metadata"]["annotations"][MADE_FOR] = self.name().into();
        definition["metadata"]["annotations"][ACCEPTED] = json!(Terms::of(&blueprint)).to_string().into();
        if let Some(live) = &live
            && crds::is_established(live)
            && !is_accepted(&blueprint, live)
        {
            self.refuse_harmful_edit(&blueprint, live).await?;
        }
        let is_current =
            |live: &Value| cluster::satisfies(live, &definition) && crds::has_same_versions(live, &definition);
        let live = match live.filter(is_current) {
            Some(live) => live,
            None => cluster::apply(self.host, &address, &definition, false).await?,
        };
        if !crds::is_established(&live) {
            return Err(waiting("Progressing", format!("{} is not established yet", address.name)));
        }
        Ok(Ending::Report(Report::new(State::Ready, "Served", format!("{} is served", address.name))))
    }

    pub(super) async fn instance(&mut self) -> Result<Ending, Report> {
        if self.is_terminating() {
            self.part_with_members().await?;
            return self.depart().await;
        }
        let address = Address::new(
            aileron_manifest::crd_kinds::AILERON_API_VERSION,
            "blueprints",
            "",
            self.task.blueprint.as_deref().unwrap_or_default(),
        );
        let blueprint = cluster::get(self.host, &address)
            .await?
            .ok_or_else(|| waiting("WaitingForInput", "its Blueprint is gone"))?;
        let blueprint =
            Blueprint::read(&blueprint).map_err(|cause| stalled("Invalid", format_args!("its Blueprint: {cause}")))?;
        let definition = self.address().own_definition();
        if !cluster::get(self.host, &definition).await?.is_some_and(|live| is_accepted(&blueprint, &live)) {
            let message = format!("the last edit of the Blueprint {} is not accepted; see its status", address.name);
            return Err(waiting("WaitingForInput", message));
        }
        let release =
            blueprint.release_for(&self.object["metadata"], &self.object["spec"], Some(&self.task.config.namespace));
        let release = release.map_err(|cause| stalled("Invalid", cause))?;
        self.set_finalizer(FINALIZER, true).await?;
        if let Some(secret) = release["spec"]["connection"].get("secret") {
            self.status["connectionSecret"] = secret.clone();
        }
        self.provide_for(vec![(release, None)]).await.map(Ending::Report)
    }
}
