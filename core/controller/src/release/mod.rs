//! A Release: read its inputs, have its chart rendered, and own the result.

mod cache;
mod generated;
pub(crate) mod inheritance;
mod inventory;
pub(crate) mod members;
mod prune;
mod readiness;
mod seed;
pub(crate) mod spec;

use std::collections::BTreeSet;

use aileron_manifest::redact::secret_values;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::TOKEN_NAMESPACE;
use aileron_model::schema::Field;
use aileron_model::{document, typing};
use aileron_protocol::chart::ReleaseChart;
use serde_json::{Value, json};

use self::inventory::Applied;
use self::spec::Spec;
use crate::client::{self, Age};
use crate::context::{Ending, ReconcileContext};
use crate::finalizer::FINALIZER;
use crate::meta::{ObjectMeta, seconds};
use crate::status::{Report, WAITING_FOR_INPUT, invalid, stalled, waiting};

const FORMAT_VERSION: u32 = 1;

impl ReconcileContext<'_> {
    pub async fn release(&mut self) -> Result<Ending, Report> {
        if self.meta().is_terminating() {
            return self.finalize_release().await;
        }
        self.note_first_regeneration();
        let spec = Spec::read(&self.object).map_err(invalid)?;
        let (chart, versions) = self.release_chart(&spec).await?;
        self.set_finalizer(FINALIZER, true).await?;
        let inputs = self.digest_of_inputs(&chart, versions);
        if let Some(report) = self.recheck(&inputs).await? {
            return Ok(Ending::Report(report));
        }
        let (resources, draws) = self.render_keeping(&spec, &chart).await?;
        let objects = members::objects(&spec, &chart, &resources).map_err(|cause| stalled("RenderFailed", cause))?;
        // Without the webhook they would only stall, after others of them had been changed.
        for resource in &resources {
            self.namespace_config.permit(resource).map_err(|cause| stalled("Forbidden", cause))?;
        }
        let record = &self.status["aileron"];
        let is_precious = |member: &Resource| member.id.kind.stores_data && tags::is_kept(&member.fields) == Ok(true);
        let grants = resources.iter().filter_map(|resource| self.namespace_config.grant_for(&resource.id).ok()?);
        let providers: BTreeSet<&String> = grants.map(|grant| &grant.provider).collect();
        self.status["aileron"] = json!({
            "formatVersion": FORMAT_VERSION,
            "org": chart.org,
            "gvc": chart.gvc,
            "releaseName": chart.name,
            "providerConfigs": providers,
            "isSeeded": draws || record["isSeeded"] == true,
            "leavesData": resources.iter().any(is_precious) || record["leavesData"] == true && !spec.delete_volume_sets,
            "regenerated": record["regenerated"].as_str().unwrap_or_default(),
        });
        let Applied { report, fingerprint } = self.apply_members(objects).await?;
        // Only now do its objects hold the new values.
        self.status["aileron"]["regenerated"] = self.regeneration().into();
        self.note_rendering(&inputs, fingerprint);
        Ok(Ending::Report(report))
    }

    /// With the resource version of each ConfigMap and Secret that it was made from.
    async fn release_chart(&mut self, spec: &Spec) -> Result<(ReleaseChart, Vec<Value>), Report> {
        let (config, namespace_config) = (&self.task.config, self.namespace_config);
        let ObjectMeta { name, namespace, creation_timestamp, .. } = ObjectMeta::of(&self.object);
        if namespace == TOKEN_NAMESPACE {
            return Err(invalid("a Release here could read the orgs' tokens; use another namespace"));
        }
        if let Some(mistake) = &namespace_config.mistake {
            return Err(invalid(mistake));
        }
        if spec.chart.config_map.is_some() && !config.chart_sources.iter().any(|source| source == "configMap") {
            return Err(stalled("Forbidden", "the operator's chart sources do not include `configMap`"));
        }
        let (mut contents, mut versions) = (Vec::new(), Vec::new());
        for input in spec.inputs(namespace).map_err(invalid)? {
            if ![namespace, &config.namespace].contains(&&*input.address.namespace) {
                let message = "a chart's ConfigMap must be in the Release's namespace or the operator's";
                return Err(stalled("Forbidden", message));
            }
            // Many Releases share a chart there.
            let age = if input.address.namespace == config.namespace { Age::Cached } else { Age::Latest };
            let holder = client::read(self.host, &input.address, age).await?;
            let bytes = input.take_from(holder.as_ref()).map_err(|cause| waiting(WAITING_FOR_INPUT, cause))?;
            if input.is_secret() {
                self.secrets.extend(texts_in(&bytes));
            }
            contents.push((input, bytes));
            versions.extend(holder.map(|holder| holder["metadata"]["resourceVersion"].clone()));
        }
        let org = self.pinned("org", &spec.org)?.or(namespace_config.org.clone());
        let gvc = self.pinned("gvc", &spec.gvc)?.or(namespace_config.gvc.clone());
        if org.is_none() {
            return Err(invalid("it names no org: set `spec.org`, or annotate its namespace"));
        }
        // The clock stands still, or a chart that reads it would change on every look.
        let now = seconds(creation_timestamp).unwrap_or_default();
        let chart = ReleaseChart { org, gvc, now, ..spec.release_chart(name, namespace, contents).map_err(invalid)? };
        self.pinned("releaseName", &Some(chart.name.clone()))?;
        Ok((chart, versions))
    }

    /// The org, GVC or name that it was first rendered with, or else the one that it names.
    fn pinned(&self, key: &str, written: &Option<String>) -> Result<Option<String>, Report> {
        let Some(pinned) = self.status["aileron"][key].as_str() else { return Ok(written.clone()) };
        if let Some(written) = written
            && written != pinned
        {
            let cause = format!("its {key} is {pinned}, so it cannot move to {written}");
            return Err(stalled("Moved", cause + "; undo that, and add another Release"));
        }
        Ok(Some(pinned.to_owned()))
    }

    async fn finalize_release(&mut self) -> Result<Ending, Report> {
        if self.meta().has_finalizer(FINALIZER)
            && self.finalize_members().await?
            && self.status["aileron"]["leavesData"] == false
        {
            self.delete_seed().await?;
        }
        self.release_finalizer(FINALIZER).await
    }
}

/// Each value of a file of values, or else the whole.
fn texts_in(bytes: &[u8]) -> Vec<String> {
    let mut found = Vec::new();
    let each = |node: document::Node| {
        let values = node.entries().iter().map(|entry| typing::as_kubectl_reads(&entry.value));
        found.extend(values.flat_map(|value| secret_values(&value, Field::any(), true)));
    };
    _ = document::read(bytes, each);
    found.push(String::from_utf8_lossy(bytes).trim().to_owned());
    found
}
