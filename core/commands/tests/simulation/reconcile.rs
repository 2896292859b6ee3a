//! The operator's host for one reconcile of one object. Any step can be the last before a crash.

use aileron_manifest::tags::{REGENERATE, RELEASE_DELETE, RESOURCE_POLICY, TAKE_OVER};
use aileron_protocol::api::{Method, Reply, Request};
use aileron_protocol::operator::{Action, DeleteCount, DependentsTask, ObservedState, Plan, ReconcileTask};
use aileron_protocol::{Completion, Effect, Job, Output, Task};
use serde_json::{Value, json};

use crate::blindfold::Blindfold;
use crate::chart::{DELETE_DATA, manifest_in, password_in, with_password};
use crate::cluster::{Cluster, DELETE_LIMIT, Entry, INTERVAL_MS, Progress, holder_of};
use crate::driver::answered;
use crate::kube::is_terminating;
use crate::oracle::{Actor, Promise, Violation, is_as_wanted};
use crate::server::without_data;
use crate::world::World;

pub struct Reconcile {
    path: String,
    link: String,
    /// As it was at the start, and then as its own writes leave it.
    object: Value,
    job: Job<'static>,
    completions: Vec<(u32, Completion)>,
    /// From the last plan.
    memory: Value,
    actor: Actor,
    /// Another object that is not being deleted named the resource when this began.
    has_heir: bool,
    search: Option<DependentsSearch>,
    /// Its actions are last first.
    plan: Option<Plan>,
}

/// The look at the org that [`Effect::FindDependents`] asks for.
struct DependentsSearch {
    /// That effect's.
    number: u32,
    job: Job<'static>,
    /// They arrive in any order.
    unsent: Vec<(u32, Effect)>,
    completions: Vec<(u32, Completion)>,
}

/// From the limit on deletes.
pub fn is_released(object: &Value) -> bool {
    object["metadata"]["annotations"][RELEASE_DELETE] == "true"
}

pub fn actor(path: &str, cluster: &Cluster, world: &mut World) -> Actor {
    let annotations = &cluster.objects_at(path)[0]["metadata"]["annotations"];
    Actor {
        name: format!("{} {}", cluster.id, path.split_once("/namespaces/").unwrap().1),
        began: world.oracle.tick(),
        owner: Some(format!("v1/cluster/{}/", cluster.id)),
        takes_over: annotations[TAKE_OVER] == "true",
        sets_password: cluster.regeneration.is_some() && annotations[REGENERATE].is_string(),
        deletes_data: annotations[DELETE_DATA] == "true",
        ..Actor::default()
    }
}

/// Whether `live` is as the object says, with whichever password it has.
pub fn is_synced(live: Option<&Value>, object: &Value) -> bool {
    is_as_wanted(live, &with_password(&manifest_in(object), live.and_then(password_in)))
}

impl Reconcile {
    pub fn begin(path: &str, cluster: &Cluster, world: &mut World) -> Reconcile {
        let Entry { watched, summary, memory, .. } = &cluster.entries[path];
        let link = summary.link.clone().unwrap_or_default();
        let claimants = |link: &str| {
            let link = Some(link.to_owned());
            cluster.entries.iter().filter(move |(_, entry)| entry.summary.link == link)
        };
        let rivals = || claimants(&link).filter(|(other, _)| *other != path);
        let is_pending = |link: &&String| claimants(link).map(|(_, entry)| entry.summary.synced).max() == Some(false);
        let sees_rivals = !world.is_blind_to(Blindfold::Rivals);
        // What a poll has just listed.
        let seen = world.one_in(4).then(|| world.server.resources.get(&link).map(without_data)).flatten();
        let observed = ObservedState {
            delete_limit: Some(DELETE_LIMIT as u32),
            interval_ms: INTERVAL_MS,
            adopt: true,
            has_token: true,
            rivals: rivals().filter(|_| sees_rivals).map(|(_, rival)| rival.summary.claim.clone()).collect(),
            pending: summary.needs.iter().filter(is_pending).cloned().collect(),
            seen: seen.map(|item| item.to_string()),
            memory: memory.clone(),
            ..ObservedState::default()
        };
        let task = ReconcileTask { object: watched.clone().unwrap(), answers: Vec::new(), observed };
        Reconcile {
            path: path.to_owned(),
            object: cluster.objects_at(path)[0].clone(),
            job: aileron_commands::start(Task::Reconcile(task)),
            completions: Vec::new(),
            memory: memory.as_deref().map_or(Value::Null, |json| json.parse().unwrap()),
            actor: actor(path, cluster, world),
            has_heir: rivals().any(|(other, _)| !is_terminating(cluster.objects_at(other)[0])),
            search: None,
            plan: None,
            link,
        }
    }

    pub fn advance(&mut self, cluster: &mut Cluster, world: &mut World) -> Result<Progress, Violation> {
        let stored = &cluster.objects_at(&self.path)[0]["metadata"];
        let is_current = stored["resourceVersion"] == self.object["metadata"]["resourceVersion"];
        if stored["uid"] != self.object["metadata"]["uid"] {
            return Ok(Progress::Ended(None));
        }
        if self.search.is_some() {
            return self.look_around(world).map(|()| Progress::UnderWay);
        }
        if let Some(plan) = &mut self.plan {
            let requeue_after_ms = plan.requeue_after_ms;
            return Ok(match plan.actions.pop() {
                Some(Action::RemoveFinalizer) if !is_current => Progress::Ended(None),
                Some(action) => self.act(action, cluster, world.now),
                None => Progress::Ended(requeue_after_ms),
            });
        }
        let (mut step, end) = self.job.step(world.now, std::mem::take(&mut self.completions), false);
        if let Some(end) = end {
            let Ok(Output::Plan(plan)) = end else { panic!("{end:?}") };
            return self.adopt_plan(plan, cluster, world).map(|()| Progress::UnderWay);
        }
        let (number, effect) = step.effects.remove(0);
        match effect {
            Effect::AddFinalizer | Effect::CountDeletes | Effect::Api(Request { method: Method::Delete, .. })
                if !is_current =>
            {
                return Ok(Progress::Ended(None));
            }
            Effect::AddFinalizer => {
                self.object = cluster.kube.edit(&self.path, world.now, |object| {
                    object["metadata"]["finalizers"] = json!(["cpln.io/sync-protection"]);
                });
                cluster.watch();
                self.completions.push((number, Completion::Object(self.object.to_string())));
            }
            Effect::FindDependents => self.search = Some(DependentsSearch::new(number, &self.link, cluster)),
            Effect::CountDeletes => {
                let none = DeleteCount { recent: 0, is_counted: false, is_any_held: false };
                let deletes =
                    if world.is_blind_to(Blindfold::Brake) { none } else { cluster.count_deletes(&self.path) };
                self.completions.push((number, Completion::Deletes(deletes)));
                // No other delete may be counted before this one is sent.
                return self.advance(cluster, world);
            }
            Effect::Kubernetes(request) => {
                let (status, body) = cluster.kube.handle(&request, world.now);
                self.completions.push((number, Completion::Reply(answered(status, body))));
            }
            Effect::Api(request) => {
                let reply = self.send(&request, cluster, world)?;
                self.completions.push((number, Completion::Reply(reply)));
            }
            other => unreachable!("nothing here asks for {other:?}"),
        }
        Ok(Progress::UnderWay)
    }

    fn send(&self, request: &Request, cluster: &mut Cluster, world: &mut World) -> Result<Reply, Violation> {
        if request.method == Method::Delete {
            let name = &self.actor.name;
            if !is_released(&self.object) && !cluster.may_delete(&self.path) {
                Promise::DeleteLimit.broken(format!("{name} deleted beyond the limit"))?;
            }
            if self.object["metadata"]["annotations"][RESOURCE_POLICY] == "keep" {
                Promise::KeptStays.broken(format!("{name} deleted though its object says `keep`"))?;
            }
            if self.has_heir || !is_terminating(&self.object) {
                Promise::NeededStays.broken(format!("{name} deleted what a living object names"))?;
            }
        }
        world.send(&self.actor, request)
    }

    fn look_around(&mut self, world: &mut World) -> Result<(), Violation> {
        let DependentsSearch { number, job, unsent, completions } = self.search.as_mut().unwrap();
        if !unsent.is_empty() {
            let (number, effect) = unsent.remove(world.rng.usize(..unsent.len()));
            let Effect::Api(request) = effect else { unreachable!("nothing here asks for {effect:?}") };
            completions.push((number, Completion::Reply(world.send(&self.actor, &request)?)));
            return Ok(());
        }
        let (step, end) = job.step(world.now, std::mem::take(completions), false);
        *unsent = step.effects;
        let Some(end) = end else { return Ok(()) };
        let Ok(Output::Dependents(all)) = end else { panic!("{end:?}") };
        let (_, needed) = all.into_iter().find(|(link, _)| *link == self.link).unwrap();
        world.trace(|| format!("{}: needed: {needed}", self.actor.name));
        self.completions.push((*number, Completion::Dependents(needed)));
        self.search = None;
        Ok(())
    }

    fn adopt_plan(&mut self, mut plan: Plan, cluster: &mut Cluster, world: &World) -> Result<(), Violation> {
        let (name, live) = (&self.actor.name, world.server.resources.get(&self.link));
        world.trace(|| {
            let events = plan
                .actions
                .iter()
                .filter_map(|action| if let Action::Event(action) = action { Some(&action.message) } else { None });
            format!("{name}: {} {:?}", plan.reason, events.collect::<Vec<_>>())
        });
        let is_true = match &*plan.reason {
            "Synced" => is_synced(live, &self.object),
            // Someone may have made another of its name since the delete was sent.
            "Deleted" => {
                live.is_none_or(|current| self.memory["deleting"].as_str().is_some_and(|id| current["id"] != id))
            }
            _ => true,
        };
        if !is_true && !world.oracle.is_disturbed(&self.actor, &self.link) {
            return Promise::SuccessIsTrue.broken(format!("{name} is {}, but has {}", plan.reason, json!(live)));
        }
        if let Some(entry) = cluster.entries.get_mut(&self.path) {
            entry.memory = Some(plan.memory.clone());
        }
        plan.actions
            .retain(|action| !matches!(action, Action::Event(_) | Action::Children(_) | Action::FindStaleReaders(_)));
        plan.actions.reverse();
        self.plan = Some(plan);
        Ok(())
    }

    fn act(&mut self, action: Action, cluster: &mut Cluster, now: u64) -> Progress {
        let (kube, holder) = (&mut cluster.kube, holder_of(&self.path));
        let release = |object: &mut Value| object["metadata"]["finalizers"] = json!([]);
        match action {
            Action::Status(status) => kube.edit(&holder, now, |object| object["status"] = status.parse().unwrap()),
            Action::ApplySecretStatus(object) => kube.apply(&object.parse().unwrap(), "aileron", now),
            Action::RemoveFinalizer => kube.edit(&self.path, now, release),
            Action::DeleteSecretStatus => {
                kube.edit(&holder, now, release);
                kube.delete(&holder, now)
            }
            other => unreachable!("nothing here asks for {other:?}"),
        };
        Progress::UnderWay
    }
}

impl DependentsSearch {
    fn new(number: u32, link: &str, cluster: &Cluster) -> DependentsSearch {
        let summaries = || cluster.entries.values().map(|entry| &entry.summary);
        let leaving = summaries().filter_map(|summary| summary.leaving.clone()).collect();
        let wanted = summaries()
            .filter(|summary| summary.leaving.is_none())
            .filter_map(|summary| summary.link.clone())
            .collect();
        let job =
            aileron_commands::start(Task::FindDependents(DependentsTask { link: link.to_owned(), leaving, wanted }));
        DependentsSearch { number, job, unsent: Vec::new(), completions: Vec::new() }
    }
}
