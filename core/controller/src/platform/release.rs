//! A Release: read its inputs, have its chart rendered, and own the result.

use aileron_model::schema::Field;
use aileron_model::{document, typing};
use serde_json::json;

use super::cluster;
use super::spec::Spec;
use super::{Ending, ReconcileContext, members, stalled, waiting};
use crate::operate::FINALIZER;
use crate::operate::status::Report;
use aileron_manifest::json::text;
use aileron_manifest::redact::secret_values;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::TOKEN_NAMESPACE;
use aileron_protocol::chart::ReleaseChart;

const FORMAT_VERSION: u32 = 1;

impl ReconcileContext<'_> {
    pub(super) async fn release(&mut self) -> Result<Ending, Report> {
        if self.is_terminating() {
            return self.end_release().await;
        }
        self.note_first_regeneration();
        let spec = Spec::read(&self.object).map_err(|cause| stalled("Invalid", cause))?;
        let chart = self.release_chart(&spec).await?;
        self.set_finalizer(FINALIZER, true).await?;
        let (resources, draws) = self.render_keeping(&spec, &chart).await?;
        let objects = members::objects(&spec, &chart, &resources).map_err(|cause| stalled("RenderFailed", cause))?;
        // Without the webhook they would only stall, after others of them had been changed.
        resources
            .iter()
            .try_for_each(|it| self.namespace_config.permit(it))
            .map_err(|cause| stalled("Forbidden", cause))?;
        let record = &self.status["aileron"];
        let is_precious = |it: &Resource| it.id.kind.stores_data && tags::is_kept(&it.fields) == Ok(true);
        self.status["aileron"] = json!({
            "formatVersion": FORMAT_VERSION,
            "org": chart.org,
            "gvc": chart.gvc,
            "isSeeded": draws || record["isSeeded"] == true,
            "leavesData": resources.iter().any(is_precious) || record["leavesData"] == true && !spec.delete_volume_sets,
            "regenerated": record["regenerated"].as_str().unwrap_or_default(),
        });
        let report = self.provide_for(objects).await?;
        // Only now do its objects hold the new values.
        self.status["aileron"]["regenerated"] = self.regeneration().into();
        Ok(Ending::Report(report))
    }

    async fn release_chart(&mut self, spec: &Spec) -> Result<ReleaseChart, Report> {
        let (config, namespace_config, namespace) =
            (&self.task.config, self.namespace_config, self.namespace().to_owned());
        if namespace == TOKEN_NAMESPACE {
            return Err(stalled("Invalid", "a Release here could read the orgs' tokens; use another namespace"));
        }
        namespace_config.mistake.as_ref().map_or(Ok(()), |cause| Err(stalled("Invalid", cause)))?;
        if spec.chart.is_in_config_map() && !config.chart_sources.iter().any(|source| source == "configMap") {
            return Err(stalled("Forbidden", "the operator's chart sources do not include `configMap`"));
        }
        let mut contents = Vec::new();
        for input in spec.inputs(&namespace).map_err(|cause| stalled("Invalid", cause))? {
            if ![&namespace, &config.namespace].contains(&&input.address.namespace) {
                return Err(stalled(
                    "Forbidden",
                    "a chart's ConfigMap must be in the Release's namespace or the operator's",
                ));
            }
            let holder = cluster::get(self.host, &input.address).await?;
            let bytes = input.take_from(holder.as_ref()).map_err(|cause| waiting("WaitingForInput", cause))?;
            self.secrets.extend(input.is_secret().then(|| texts_in(&bytes)).into_iter().flatten());
            contents.push((input, bytes));
        }
        let place = |key: &str, written: &Option<String>, default: &Option<String>| match (
            self.status["aileron"][key].as_str(),
            written,
        ) {
            (Some(pinned), Some(written)) if pinned != written => Err(stalled(
                "Moved",
                format_args!(
                    "it is in {key} {pinned}, so it cannot move to {written}; undo that, and add another Release"
                ),
            )),
            (pinned, _) => Ok(pinned.map(str::to_owned).or(written.clone()).or(default.clone())),
        };
        let (org, gvc) =
            (place("org", &spec.org, &namespace_config.org)?, place("gvc", &spec.gvc, &namespace_config.gvc)?);
        if org.is_none() {
            return Err(stalled("Invalid", "it names no org: set `spec.org`, or annotate its namespace"));
        }
        // The clock stands still, or a chart that reads it would change on every look.
        let created = humantime::parse_rfc3339(text(&self.object["metadata"]["creationTimestamp"])).ok();
        let now = created.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default().as_secs();
        Ok(ReleaseChart {
            org,
            gvc,
            now,
            ..spec.release_chart(self.name(), &namespace, contents).map_err(|cause| stalled("Invalid", cause))?
        })
    }

    async fn end_release(&mut self) -> Result<Ending, Report> {
        let is_ours_to_end =
            aileron_manifest::json::list(&self.object["metadata"]["finalizers"]).iter().any(|it| it == FINALIZER);
        if is_ours_to_end && self.part_with_members().await? && self.status["aileron"]["leavesData"] == false {
            self.delete_seed().await?;
        }
        self.depart().await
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
