//! A Blueprint's `spec`, and the Release that an instance becomes under it.

use std::collections::BTreeMap;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::drop_nulls;
use aileron_manifest::resource::object_at;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_model::Object;
use aileron_protocol::operator::ServedKind;
use serde::Deserialize;
use serde_json::{Value, json};

use super::instance_schema::{Cause, Misfit, field_at, misfits, value_at, with_defaults, without_new_defaults};
use super::renames::Renames;
use super::rollout::Strategy;
use crate::meta::ObjectMeta;
use crate::release::spec::Chart;

/// On an instance, the revision that it stays on. As a label, that which a Release or a ConfigMap is of.
pub(crate) const PIN: &str = "aileron.cpln.io/revision";
/// On an instance, what its chart is to take for the release's name.
pub(crate) const RELEASE_NAME: &str = "aileron.cpln.io/release-name";

/// Labels that tools put on what they apply. They change with no wish of the user's, and a new tag restarts a workload.
const TOOLS_LABELS: [&str; 3] =
    ["app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "app.kubernetes.io/version"];
/// The same by domain, and the domains of the tags that tell the platform or Aileron what to do.
const RESERVED_DOMAINS: [&str; 7] =
    ["cpln", "cpln.io", "helm.sh", "argoproj.io", "fluxcd.io", "velero.io", "applyset.kubernetes.io"];

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Blueprint {
    pub group: String,
    kind: String,
    plural: Option<String>,
    version: Option<String>,
    #[serde(default)]
    other_versions: Vec<String>,
    pub schema: Value,
    #[serde(default)]
    pub renames: Renames,
    pub chart: Value,
    #[serde(default)]
    values: Object,
    #[serde(default)]
    pub mappings: Vec<Mapping>,
    release_name: Option<String>,
    connection: Option<BTreeMap<String, String>>,
    #[serde(default)]
    pub delete_volume_sets: bool,
    #[serde(default)]
    pub rollout: Strategy,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mapping {
    pub from: String,
    to: String,
    /// What each value of the field becomes. Without it, the value is copied.
    choices: Option<Object>,
}

impl Blueprint {
    /// A mistake in the rest must not leave its instances unattended.
    pub fn read_kind(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::deserialize(&object["spec"]).map_err(|error| format!("spec: {error}"))?;
        let ServedKind { group, plural, .. } = blueprint.served();
        if ![group, plural].iter().chain(&blueprint.versions()).all(|name| names::is_object_name(name)) {
            return Err("spec: its group, versions and plural must be lower-case names".to_owned());
        }
        Ok(blueprint)
    }

    pub fn read(object: &Value) -> Result<Blueprint, String> {
        let blueprint = Blueprint::read_kind(object)?;
        Chart::deserialize(&blueprint.chart).map_err(|error| format!("spec.chart: {error}"))?.source(None)?;
        blueprint.renames.check(&blueprint.schema)?;
        blueprint.rollout.check()?;
        if let Some(template) = &blueprint.release_name
            && !(template.contains("${name}") && names::is_object_name(&template.replace("${name}", "a")))
        {
            return Err("spec.releaseName must be a lower-case name with ${name} in it".to_owned());
        }
        match blueprint.mappings.iter().find(|mapping| field_at(&blueprint.schema, &mapping.from).is_none()) {
            Some(mapping) => Err(format!("spec.mappings: the schema has no field `{}`", mapping.from)),
            None => Ok(blueprint),
        }
    }

    pub fn served(&self) -> ServedKind {
        let plural = self.plural.clone().unwrap_or(self.kind.to_lowercase() + "s");
        let version = self.version.clone().unwrap_or("v1".to_owned());
        ServedKind { group: self.group.clone(), version, kind: self.kind.clone(), plural }
    }

    pub fn versions(&self) -> Vec<String> {
        [&[self.served().version], &self.other_versions[..]].concat()
    }

    /// What the API server holds an instance's `spec` to.
    pub fn served_schema(&self) -> Value {
        let mut schema = self.schema.clone();
        // So that an instance with no `spec` gets its fields' defaults.
        if let Some(schema) = schema.as_object_mut().filter(|schema| !schema.contains_key("required")) {
            schema.entry("default").or_insert(json!({}));
        }
        self.renames.with_old_names(schema)
    }

    /// An instance's `spec` as this revision takes it, where the kind is served as `latest` says.
    pub fn convert(&self, spec: &Value, latest: &Blueprint) -> Result<Value, Misfit> {
        let mut spec = latest.renames.to_new_names(Value::from(spec.as_object().cloned().unwrap_or_default()));
        if self != latest {
            spec = latest.renames.to_names_of(&self.schema, spec);
            without_new_defaults(&mut spec, &latest.schema, &self.schema);
            let found = misfits(&spec, &self.schema).into_iter().chain(self.missing_choices(&spec)).next();
            found.map_or(Ok(()), Err)?;
        }
        Ok(with_defaults(spec, &self.schema))
    }

    pub fn missing_choices(&self, spec: &Value) -> Vec<Misfit> {
        let mut found = Vec::new();
        for Mapping { from, choices, .. } in &self.mappings {
            if let (Some(choices), Some(given)) = (choices, value_at(spec, from))
                && !choices.contains_key(&tags::as_text(given))
            {
                found.push(Misfit { path: format!("spec.{from}"), cause: Cause::NoChoice });
            }
        }
        found
    }

    /// What an instance's chart takes for the release's name.
    pub fn release_name(&self, instance: &ObjectMeta) -> Result<String, String> {
        let usual = || self.release_name.as_deref().unwrap_or("${name}").replace("${name}", instance.name);
        let name = instance.annotations[RELEASE_NAME].as_str().map_or_else(usual, str::to_owned);
        if names::is_object_name(&name) { Ok(name) } else { Err(format!("{name:?} cannot be a release's name")) }
    }

    /// `spec` is [converted](Blueprint::convert). `home` is where the chart's ConfigMap is, unless it says.
    pub fn release_for(&self, instance: &ObjectMeta, name: &str, spec: &Value, home: &str) -> Result<Value, String> {
        let mut values = self.values.clone();
        for Mapping { from, to, choices } in &self.mappings {
            let Some(given) = value_at(spec, from) else { continue };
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
        let mut release = json!({
            "apiVersion": AILERON_API_VERSION,
            "kind": "Release",
            "metadata": {"name": name, "namespace": Some(instance.namespace).filter(|name| !name.is_empty())},
            "spec": {"chart": chart, "values": values, "deleteVolumeSets": self.delete_volume_sets},
        });
        if let Some(keys) = &self.connection {
            release["spec"]["connection"] = json!({"secret": format!("{name}-connection"), "keys": keys});
        }
        let mut labels = instance.labels.as_object().cloned().unwrap_or_default();
        labels.retain(|key, value| is_tag(key) && value != "");
        if !labels.is_empty() {
            release["spec"]["tags"] = labels.into();
        }
        drop_nulls(&mut release["metadata"]);
        Ok(release)
    }
}

fn is_tag(label: &str) -> bool {
    let domain = label.split_once('/').map_or("", |(domain, _)| domain);
    let is_within = |reserved: &&str| domain == *reserved || domain.ends_with(&format!(".{reserved}"));
    !TOOLS_LABELS.contains(&label) && !RESERVED_DOMAINS.iter().any(is_within) && !tags::looks_like_directive(label)
}
