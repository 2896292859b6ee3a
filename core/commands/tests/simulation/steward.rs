//! The operator's host for one visit to a Release.

use aileron_controller::platform::{Context, Rendered, Step, steward};
use aileron_protocol::api::Reply;
use serde::Deserialize;
use serde_json::Value;

use crate::blindfold::Blindfold;
use crate::chart::Values;
use crate::cluster::{Cluster, Progress, house};
use crate::oracle::{Actor, Violation};
use crate::reconcile::actor;
use crate::world::World;

pub struct Visit {
    release: Value,
    context: Context,
    actor: Actor,
    replies: Vec<Reply>,
}

impl Visit {
    pub fn begin(path: &str, cluster: &Cluster, world: &mut World) -> Visit {
        let context = Context {
            house: house(),
            precinct: cluster.standards.precinct.clone(),
            plural: "releases".to_owned(),
            now: world.now / 1000,
            seed: world.fresh_seed(),
            ..Context::default()
        };
        let release = cluster.kube.objects[path].clone();
        Visit { release, context, actor: actor(path, cluster, world), replies: Vec::new() }
    }

    pub fn advance(&mut self, cluster: &mut Cluster, world: &mut World) -> Result<Progress, Violation> {
        match steward(self.release.clone(), &self.context, &self.replies) {
            Step::Send(request) => {
                let (status, body) = cluster.kube.handle(&request, world.now);
                world.trace(|| {
                    let ready = &body["status"]["conditions"][0]["message"];
                    format!("  {}: {:?} {} -> {status} {ready}", self.actor.name, request.method, request.path)
                });
                self.replies.push(Reply::Answered { status, body: body.to_string().into() });
            }
            Step::Ask(_, request) => self.replies.push(world.send(&self.actor, &request)?),
            Step::Render(order) => {
                let values = Values::deserialize(&self.release["spec"]["values"]).unwrap();
                let (text, mut draws) = values.render(&order.seed, &order.pins, order.is_decoy);
                draws.retain(|_| !world.is_blind_to(Blindfold::Draws));
                self.context.rendered.push(Ok(Rendered { text, draws }));
            }
            Step::Done(again_after_ms) => return Ok(Progress::Ended(again_after_ms)),
        }
        Ok(Progress::UnderWay)
    }
}
