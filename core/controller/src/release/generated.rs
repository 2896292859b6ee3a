//! What keeps a Release's generated values as they are live.

use aileron_manifest::resource::Resource;
use aileron_manifest::tags::REGENERATE;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::HostError;
use aileron_protocol::api::Request;
use aileron_protocol::chart::{ChartRef, ReleaseChart, RenderRequest};
use aileron_reconcile::generated::{self, Live, Redrawn, Rendering};
use aileron_reconcile::reconcile::Failure;
use serde_json::json;

use super::members;
use super::spec::Spec;
use crate::client;
use crate::context::ReconcileContext;
use crate::status::{Report, stalled};
use crate::tenancy::grants::Grant;

impl ReconcileContext<'_> {
    /// What a Release is created with is no request to regenerate: a cluster may be rebuilt from Git at any time.
    pub fn note_first_regeneration(&mut self) {
        if self.status["aileron"].is_null() {
            self.status["aileron"] = json!({"regenerated": self.regeneration()});
        }
    }

    /// The text of the annotation or, without it, the last one that was acted on.
    pub fn regeneration(&self) -> String {
        let written = self.meta().annotations[REGENERATE].as_str().filter(|text| !text.is_empty());
        written.or(self.status["aileron"]["regenerated"].as_str()).unwrap_or_default().to_owned()
    }

    /// The Release's resources, and whether its chart draws random values.
    pub async fn render_keeping(&mut self, spec: &Spec, chart: &ReleaseChart) -> Result<(Vec<Resource>, bool), Report> {
        let stored = self.stored_seed().await?.and_then(|secret| client::entry(&secret, "seed", true));
        let base = stored.clone().unwrap_or_else(|| self.task.seed.clone());
        let (host, regeneration) = (self.host, self.regeneration());
        let render = async |pins, is_decoy| {
            let (reference, seed) = (ChartRef::Release(chart.clone()), [&base[..], regeneration.as_bytes()].concat());
            let request = RenderRequest { chart: reference, seed, pins, is_decoy, ..RenderRequest::default() };
            let rendered = host.render(request).await.map_err(|HostError(cause)| cause)?;
            let resources = members::resources(spec, chart, &rendered)?;
            Ok::<_, String>(Rendering { resources, draws: rendered.draws })
        };
        let first = render(Vec::new(), false).await.map_err(|cause| stalled("RenderFailed", cause))?;
        if first.draws.is_empty() {
            return Ok((first.resources, false));
        }
        self.secrets.extend(first.draws.iter().cloned());

        let regenerates = self.status["aileron"]["regenerated"].as_str().unwrap_or_default() != regeneration;
        let read_live = async |ids: Vec<ResourceId>| {
            let mut live = Live::new();
            for id in ids {
                let found = if regenerates { None } else { self.live(&id).await? };
                live.insert(id, found);
            }
            Ok::<_, Report>(live)
        };
        let render_again = async |pins, is_decoy| render(pins, is_decoy).await.ok();
        let (last, settled) = generated::settle(first, render_again, read_live).await?;
        if stored.is_none() {
            if generated::draws_names(&last.real, &last.decoy) {
                self.refuse_to_rename(&last, regenerates).await?;
            }
            self.store_seed(&base).await?;
        }
        let mut resources = last.real.resources;
        settled.apply(&mut resources)?;
        generated::marks::mark_settled(&mut resources, &settled.places, &regeneration);
        self.secrets.extend(settled.values);
        Ok((resources, true))
    }

    /// Whose token is used for this resource.
    pub(super) fn account_for(&self, id: &ResourceId) -> Result<String, Report> {
        let grant = self.namespace_config.grant_for(id).map_err(|cause| stalled("Forbidden", cause))?;
        Ok(grant.map_or(id.org.clone(), Grant::account))
    }

    /// Once its own object has synced, that says what the resource is to be. Until then, only Control Plane knows.
    async fn live(&self, id: &ResourceId) -> Result<Option<Object>, Report> {
        if let Some(member) = self.synced_member(id).await? {
            return Ok(Some(member.fields));
        }
        let account = self.account_for(id)?;
        let read = async {
            let answer = self.send_as(&account, Request::reveal(id)).await?;
            if answer.status == 403 && self.send_as(&account, Request::get(id.path())).await?.resource()?.is_none() {
                return Ok(None);
            }
            answer.resource()
        };
        read.await.map_err(|failure| unread(id, &failure))
    }
}

fn unread(id: &ResourceId, failure: &Failure) -> Report {
    let Report { state, reason, .. } = Report::of_failure(failure);
    let message = format!("cannot read {id}, and so cannot keep the generated values that it holds: {failure}");
    Report::new(state, reason, message)
}

impl From<Redrawn> for Report {
    fn from(redrawn: Redrawn) -> Report {
        let way_on = format!(
            "give the live value in the Release's values or, to replace every generated value, change the annotation \
         `{REGENERATE}`"
        );
        stalled("Redrawn", format_args!("{redrawn}; {way_on}"))
    }
}
