//! A Release: read its inputs, have its chart rendered, and own the result.

use aileron_model::schema::Field;
use aileron_model::{document, typing};
use serde_json::json;

use super::cluster::{self, Interrupt};
use super::generated::Progress;
use super::spec::{Order, Spec};
use super::{Ending, Visit, members, stalled, waiting};
use crate::operate::FINALIZER;
use aileron_manifest::json::text;
use aileron_manifest::redact::secret_values;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::TOKEN_NAMESPACE;

const FORMAT_VERSION: u32 = 1;

impl Visit<'_> {
    pub(super) fn release(&mut self) -> Result<Ending, Interrupt> {
        if self.is_terminating() {
            return self.end_release();
        }
        self.note_first_regeneration();
        let spec = Spec::read(&self.object).map_err(|cause| stalled("Invalid", cause))?;
        let order = self.order(&spec)?;
        self.set_finalizer(FINALIZER, true)?;
        let (resources, draws) = match self.render_keeping(&spec, &order)? {
            Progress::Resources { resources, draws } => (resources, draws),
            Progress::Render(order) => return Ok(Ending::Render(order)),
        };
        let objects = members::objects(&spec, &order, &resources).map_err(|cause| stalled("RenderFailed", cause))?;
        // Without the webhook they would only stall, after others of them had been changed.
        resources
            .iter()
            .try_for_each(|it| self.context.precinct.permit(it))
            .map_err(|cause| stalled("Forbidden", cause))?;
        let record = &self.status["aileron"];
        let is_precious = |it: &Resource| it.id.kind.stores_data && tags::is_kept(&it.fields) == Ok(true);
        self.status["aileron"] = json!({
            "formatVersion": FORMAT_VERSION,
            "org": order.org,
            "gvc": order.gvc,
            "isSeeded": draws || record["isSeeded"] == true,
            "leavesData": resources.iter().any(is_precious) || record["leavesData"] == true && !spec.delete_volume_sets,
            "regenerated": record["regenerated"].as_str().unwrap_or_default(),
        });
        let report = self.provide_for(objects)?;
        // Only now do its objects hold the new values.
        self.status["aileron"]["regenerated"] = self.regeneration().into();
        Ok(Ending::Report(report))
    }

    fn order(&mut self, spec: &Spec) -> Result<Order, Interrupt> {
        let (house, precinct, namespace) = (&self.context.house, &self.context.precinct, self.namespace().to_owned());
        if namespace == TOKEN_NAMESPACE {
            return Err(stalled("Invalid", "a Release here could read the orgs' tokens; use another namespace"));
        }
        precinct.mistake.as_ref().map_or(Ok(()), |cause| Err(stalled("Invalid", cause)))?;
        if spec.chart.is_in_config_map() && !house.chart_sources.iter().any(|source| source == "configMap") {
            return Err(stalled("Forbidden", "the operator's chart sources do not include `configMap`"));
        }
        let mut contents = Vec::new();
        for input in spec.inputs(&namespace).map_err(|cause| stalled("Invalid", cause))? {
            if ![&namespace, &house.namespace].contains(&&input.address.namespace) {
                return Err(stalled(
                    "Forbidden",
                    "a chart's ConfigMap must be in the Release's namespace or the operator's",
                ));
            }
            let holder = cluster::get(&mut self.api, &input.address)?;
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
        let (org, gvc) = (place("org", &spec.org, &precinct.org)?, place("gvc", &spec.gvc, &precinct.gvc)?);
        if org.is_none() {
            return Err(stalled("Invalid", "it names no org: set `spec.org`, or annotate its namespace"));
        }
        // The clock stands still, or a chart that reads it would change on every look.
        let created = humantime::parse_rfc3339(text(&self.object["metadata"]["creationTimestamp"])).ok();
        let now = created.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default().as_secs();
        Ok(Order {
            org,
            gvc,
            now,
            ..spec.order(self.name(), &namespace, contents).map_err(|cause| stalled("Invalid", cause))?
        })
    }

    fn end_release(&mut self) -> Result<Ending, Interrupt> {
        let is_ours_to_end =
            aileron_manifest::json::list(&self.object["metadata"]["finalizers"]).iter().any(|it| it == FINALIZER);
        if is_ours_to_end && self.part_with_members()? && self.status["aileron"]["leavesData"] == false {
            self.delete_seed()?;
        }
        self.depart()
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
