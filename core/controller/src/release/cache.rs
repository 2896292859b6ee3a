//! A Release is rendered again only when an input has changed, or one of its objects is not as it was left.
//!
//! The objects themselves are the cached rendering, and the status has a digest of them and the inputs. So the cache
//! takes no memory, and a restart loses nothing.

use aileron_manifest::digest::digest_of;
use aileron_protocol::chart::ReleaseChart;
use serde_json::{Value, json};

use crate::client::Age;
use crate::context::ReconcileContext;
use crate::meta::ObjectMeta;
use crate::status::Report;

/// Changes when any of these objects is edited, but not with its status. A Secret's data must go into no digest, so
/// its version does.
pub(super) fn fingerprint<'a>(objects: impl Iterator<Item = &'a Value>) -> String {
    let of_one = |object| {
        let meta = ObjectMeta::of(object);
        let version = meta.generation.map_or(json!(meta.resource_version), Value::from);
        json!([meta.uid, version, meta.labels, meta.annotations, meta.owner_references, meta.deletion_timestamp])
    };
    digest_of(objects.map(of_one).collect())
}

impl ReconcileContext<'_> {
    pub(super) fn digest_of_inputs(&self, chart: &ReleaseChart, versions: Vec<Value>) -> String {
        let (meta, sources) = (self.meta(), &self.task.config.chart_sources);
        let own = json!([meta.uid, self.object["spec"], meta.annotations, chart.org, chart.gvc]);
        digest_of(json!([own, versions, self.namespace_config, sources]))
    }

    /// With no fingerprint, the rendering is not to be relied on.
    pub(super) fn note_rendering(&mut self, inputs: &str, fingerprint: Option<String>) {
        if let Some(fingerprint) = fingerprint {
            self.status["aileron"]["rendered"] = digest_of(json!([inputs, fingerprint])).into();
        }
    }

    /// Its objects' readiness, unless it must be rendered.
    pub(super) async fn recheck(&mut self, inputs: &str) -> Result<Option<Report>, Report> {
        let record = &self.status["aileron"];
        if record["rendered"].is_null() || record["isSeeded"] == true && self.stored_seed().await?.is_none() {
            return Ok(None);
        }
        let mut unchanged = None;
        // The caches may lack the last write, which is no reason to render.
        for age in [Age::Cached, Age::Latest] {
            let found = self.owned_as_of(self.inventory(), age).await?;
            if record["rendered"] == digest_of(json!([inputs, fingerprint(found.iter().map(|(_, _, live)| live))])) {
                unchanged = Some(found);
                break;
            }
        }
        let Some(found) = unchanged else { return Ok(None) };
        let (mut members, objects): (Vec<_>, Vec<_>) =
            found.into_iter().map(|(member, _, live)| (member, live)).unzip();
        let readiness = self.readiness(&mut members, &objects).await?;
        self.status["resources"] = json!(members);
        Ok((!readiness.has_redrawn).then_some(readiness.report))
    }
}
