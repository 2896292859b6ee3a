//! The operator's host for one reconcile of a Release.

use aileron_protocol::operator::OwnKindTask;
use aileron_protocol::{Completion, Effect, Job, Output, Task};
use serde::Deserialize;

use crate::blindfold::Blindfold;
use crate::chart::Values;
use crate::cluster::{Cluster, Progress, config};
use crate::driver::answered;
use crate::oracle::{Actor, Violation};
use crate::reconcile::actor;
use crate::world::World;

pub struct ReleaseReconcile {
    job: Job<'static>,
    completions: Vec<(u32, Completion)>,
    values: Values,
    actor: Actor,
}

impl ReleaseReconcile {
    pub fn begin(path: &str, cluster: &Cluster, world: &mut World) -> ReleaseReconcile {
        let release = &cluster.kube.objects[path];
        let task = OwnKindTask {
            object: release.to_string(),
            config: config(),
            namespace: cluster.validation.namespace.clone(),
            cluster_id: cluster.id.to_owned(),
            plural: "releases".to_owned(),
            blueprint: None,
            seed: world.fresh_seed(),
            has_token: false,
            is_in_use: false,
        };
        ReleaseReconcile {
            job: aileron_commands::start(Task::ReconcileOwnKind(task)),
            completions: Vec::new(),
            values: Values::deserialize(&release["spec"]["values"]).unwrap(),
            actor: actor(path, cluster, world),
        }
    }

    pub fn advance(&mut self, cluster: &mut Cluster, world: &mut World) -> Result<Progress, Violation> {
        let (step, end) = self.job.step(world.now, std::mem::take(&mut self.completions), false);
        for (number, effect) in step.effects {
            let completion = match effect {
                Effect::Kubernetes(request) => {
                    let (status, body) = cluster.kube.handle(&request, world.now);
                    world.trace(|| {
                        let ready = &body["status"]["conditions"][0]["message"];
                        format!("  {}: {:?} {} -> {status} {ready}", self.actor.name, request.method, request.path)
                    });
                    Completion::Reply(answered(status, body))
                }
                Effect::ApiAs((_, request)) => Completion::Reply(world.send(&self.actor, &request)?),
                Effect::Render(request) => {
                    Completion::Rendered(self.values.render(&request, !world.is_blind_to(Blindfold::Draws)))
                }
                other => unreachable!("nothing here asks for {other:?}"),
            };
            self.completions.push((number, completion));
        }
        Ok(match end {
            None => Progress::UnderWay,
            Some(Ok(Output::OwnKind(outcome))) => Progress::Ended(outcome.requeue_after_ms),
            Some(other) => panic!("{other:?}"),
        })
    }
}
