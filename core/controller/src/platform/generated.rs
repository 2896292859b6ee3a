//! What keeps a Release's generated values as they are live.

use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde_json::json;

use super::cluster::{self, Interrupt};
use super::spec::{Order, Spec};
use super::{Grant, Rendered, Visit, members, stalled};
use crate::operate::status::Report;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags::REGENERATE;
use aileron_protocol::api::Request;
use aileron_reconcile::generated::{self, Live, Next, Redrawn, Rendering};
use aileron_reconcile::reconcile::{Failure, Stop};

/// A Release's resources, or the rendering that is needed first.
pub(super) enum Progress {
    Resources { resources: Vec<Resource>, draws: bool },
    Render(Box<Order>),
}

impl Visit<'_> {
    /// What a Release is created with is no request to regenerate: a cluster may be rebuilt from Git at any time.
    pub(super) fn note_first_regeneration(&mut self) {
        if self.status["aileron"].is_null() {
            self.status["aileron"] = json!({"regenerated": self.regeneration()});
        }
    }

    /// The text of the annotation or, without it, the last one that was acted on.
    pub(super) fn regeneration(&self) -> String {
        let written = self.object["metadata"]["annotations"][REGENERATE].as_str().filter(|text| !text.is_empty());
        written.or(self.status["aileron"]["regenerated"].as_str()).unwrap_or_default().to_owned()
    }

    pub(super) fn render_keeping(&mut self, spec: &Spec, order: &Order) -> Result<Progress, Interrupt> {
        let stored = self.stored_seed()?.and_then(|secret| cluster::entry(&secret, "seed", true));
        let base = stored.clone().unwrap_or_else(|| self.context.seed.clone());
        let regeneration = self.regeneration();
        let order = Order { seed: [&base[..], regeneration.as_bytes()].concat(), ..order.clone() };
        let read = |rendered: &Result<Rendered, String>| {
            let Rendered { text, draws } = rendered.as_ref().map_err(String::clone)?;
            Ok::<_, String>(Rendering { resources: members::resources(spec, &order, text)?, draws: draws.clone() })
        };
        let Some((first, others)) = self.context.rendered.split_first() else {
            return Ok(Progress::Render(Box::new(order)));
        };
        let first = read(first).map_err(|cause| stalled("RenderFailed", cause))?;
        if first.draws.is_empty() {
            return Ok(Progress::Resources { resources: first.resources, draws: false });
        }
        self.secrets.extend(first.draws.iter().cloned());
        let mut renderings = vec![Some(first)];
        renderings.extend(others.iter().map(|rendered| read(rendered).ok()));

        // Every later call must ask for the same, so what is live is read before the renderings that it leads to.
        let (mut live, mut used) = (Live::new(), 1);
        let regenerates = self.status["aileron"]["regenerated"].as_str().unwrap_or_default() != regeneration;
        let settled = loop {
            match generated::settle(&renderings[..used], &live).map_err(refuse)? {
                Next::Done(settled) => break settled,
                Next::Render { .. } if used < renderings.len() => used += 1,
                Next::Render { pins, is_decoy } => {
                    return Ok(Progress::Render(Box::new(Order { pins, is_decoy, ..order })));
                }
                Next::Read(ids) => {
                    for id in ids {
                        let found = if regenerates { None } else { self.live(&id)? };
                        live.insert(id, found);
                    }
                }
            }
        };
        let [.., Some(real), Some(decoy)] = &renderings[..used] else { return Err(refuse(Redrawn::Unchecked)) };
        if stored.is_none() {
            self.store_seed(&base, generated::draws_names(real, decoy))?;
        }
        let mut resources = real.resources.clone();
        settled.apply(&mut resources).map_err(refuse)?;
        generated::marks::mark_settled(&mut resources, &settled.places, &regeneration);
        self.secrets.extend(settled.values);
        Ok(Progress::Resources { resources, draws: true })
    }

    /// Once its own object has synced, that says what the resource is to be. Until then, only Control Plane knows.
    fn live(&mut self, id: &ResourceId) -> Result<Option<Object>, Interrupt> {
        if let Some(member) = self.synced_member(id)? {
            return Ok(Some(member.fields));
        }
        let grant = self.context.precinct.grant_for(id).map_err(|cause| stalled("Forbidden", cause))?;
        self.account = Some(grant.map_or(id.org.clone(), Grant::account));
        let mut read = || -> Result<_, Stop> {
            let answer = self.api.send(Request::reveal(id))?;
            if answer.status == 403 && self.api.get(id.path())?.is_none() {
                return Ok(None);
            }
            Ok(answer.resource()?)
        };
        read().map_err(|stop| match stop {
            Stop::Send(request) => Interrupt::Send(request),
            Stop::Fail(failure) => Interrupt::Report(unread(id, &failure)),
        })
    }
}

fn unread(id: &ResourceId, failure: &Failure) -> Report {
    let Report { state, reason, .. } = Report::of_failure(failure);
    Report::new(
        state,
        reason,
        format!("cannot read {id}, and so cannot keep the generated values that it holds: {failure}"),
    )
}

fn refuse(redrawn: Redrawn) -> Interrupt {
    let way_on = format!(
        "give the live value in the Release's values or, to replace every generated value, change the annotation \
         `{REGENERATE}`"
    );
    stalled("Redrawn", format_args!("{redrawn}; {way_on}"))
}
