//! The operator's host for one reconcile of one object. Any step can be the last before a crash.

use std::rc::Rc;

use aileron_controller::operate::{Action, Move, Plan, Situation, Subject, needed, operate};
use aileron_manifest::tags::{REGENERATE, RESOURCE_POLICY, TAKE_OVER};
use aileron_protocol::api::{Method, Reply, Request};
use aileron_reconcile::retention::Leaving;
use serde_json::{Value, json};

use crate::blindfold::Blindfold;
use crate::chart::{DELETE_DATA, manifest_in, password_in, with_password};
use crate::cluster::{Cluster, Entry, INTERVAL_MS, Progress, holder_of};
use crate::kube::is_terminating;
use crate::oracle::{Actor, Promise, Violation, is_as_wanted};
use crate::server::without_data;
use crate::world::World;

pub struct Reconcile {
    path: String,
    link: String,
    /// As it was at the start, and then as its own writes leave it.
    object: Value,
    subject: Rc<Subject>,
    situation: Situation,
    actor: Actor,
    /// Another object that is not being deleted named the resource when this began.
    has_heir: bool,
    passes_brake: bool,
    replies: Vec<Reply>,
    survey: Option<Survey>,
    /// Its actions are last first.
    plan: Option<Plan>,
}

/// The look at the org that [`Move::Survey`] asks for.
struct Survey {
    leaving: Vec<Leaving>,
    wanted: Vec<String>,
    replies: Vec<Reply>,
    /// The batch under way. Its requests arrive in any order.
    batch: Vec<(Request, Option<Reply>)>,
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
        let Entry { subject, summary, memory, .. } = &cluster.entries[path];
        let link = summary.link.clone().unwrap_or_default();
        let claimants = |link: &str| {
            let link = Some(link.to_owned());
            cluster.entries.iter().filter(move |(_, entry)| entry.summary.link == link)
        };
        let rivals = || claimants(&link).filter(|(other, _)| *other != path);
        let is_pending = |link: &&String| claimants(link).map(|(_, it)| it.summary.synced).max() == Some(false);
        let sees_rivals = !world.is_blind_to(Blindfold::Rivals);
        // What a poll has just listed.
        let seen = world.one_in(4).then(|| world.server.resources.get(&link).map(without_data)).flatten();
        let situation = Situation {
            now: world.now / 1000,
            interval_ms: INTERVAL_MS,
            adopt: true,
            has_token: true,
            socket_up: true,
            rivals: rivals().filter(|_| sees_rivals).map(|(_, rival)| rival.summary.claim.clone()).collect(),
            pending: summary.needs.iter().filter(is_pending).cloned().collect(),
            seen: seen.and_then(|it| it.as_object().cloned()),
            memory: memory.clone(),
            ..Situation::default()
        };
        Reconcile {
            path: path.to_owned(),
            object: cluster.objects_at(path)[0].clone(),
            subject: subject.clone().unwrap(),
            situation,
            actor: actor(path, cluster, world),
            has_heir: rivals().any(|(other, _)| !is_terminating(cluster.objects_at(other)[0])),
            passes_brake: summary.passes_brake,
            replies: Vec::new(),
            survey: None,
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
        if self.survey.is_some() {
            return self.look_around(world).map(|()| Progress::UnderWay);
        }
        if let Some(plan) = &mut self.plan {
            let again_after_ms = plan.again_after_ms;
            return Ok(match plan.actions.pop() {
                Some(Action::Release) if !is_current => Progress::Ended(None),
                Some(action) => self.act(action, cluster, world.now),
                None => Progress::Ended(again_after_ms),
            });
        }
        match operate(&self.subject, &self.situation, &self.replies) {
            Move::Protect | Move::Send(Request { method: Method::Delete, .. }) if !is_current => {
                return Ok(Progress::Ended(None));
            }
            Move::Protect => {
                self.object = cluster.kube.edit(&self.path, world.now, |object| {
                    object["metadata"]["finalizers"] = json!(["cpln.io/sync-protection"]);
                });
                cluster.watch();
                self.subject = cluster.entries[&self.path].subject.clone().unwrap();
            }
            Move::Survey => self.survey = Some(Survey::of(cluster)),
            Move::Send(request) => self.send(&request, cluster, world)?,
            Move::Done(plan) => self.adopt_plan(plan, cluster, world)?,
        }
        Ok(Progress::UnderWay)
    }

    fn send(&mut self, request: &Request, cluster: &mut Cluster, world: &mut World) -> Result<(), Violation> {
        if request.method == Method::Delete {
            let (name, is_let_through) = (&self.actor.name, self.passes_brake || cluster.may_delete(&self.path));
            if !is_let_through && !self.situation.braked && !world.is_blind_to(Blindfold::Brake) {
                self.situation.braked = true;
                return Ok(());
            }
            if !is_let_through {
                return Promise::DeleteLimit.broken(format!("{name} deleted beyond the limit"));
            }
            if self.object["metadata"]["annotations"][RESOURCE_POLICY] == "keep" {
                return Promise::KeptStays.broken(format!("{name} deleted though its object says `keep`"));
            }
            if self.has_heir || !is_terminating(&self.object) {
                return Promise::NeededStays.broken(format!("{name} deleted what a living object names"));
            }
        }
        self.replies.push(world.send(&self.actor, request)?);
        Ok(())
    }

    fn look_around(&mut self, world: &mut World) -> Result<(), Violation> {
        let Survey { leaving, wanted, replies, batch } = self.survey.as_mut().unwrap();
        let unsent: Vec<_> = batch.iter_mut().filter(|(_, reply)| reply.is_none()).collect();
        if let Some((request, reply)) = world.rng.choice(unsent) {
            *reply = Some(world.send(&self.actor, request)?);
            return Ok(());
        }
        replies.extend(batch.drain(..).filter_map(|(_, reply)| reply));
        match needed(&self.link, leaving.clone(), wanted, replies) {
            Err(requests) => batch.extend(requests.into_iter().map(|request| (request, None))),
            Ok(all) => {
                self.situation.needed = all.into_iter().find(|(link, _)| *link == self.link).map(|(_, it)| it);
                world.trace(|| format!("{}: needed: {:?}", self.actor.name, self.situation.needed));
                (self.survey, self.replies) = (None, Vec::new());
            }
        }
        Ok(())
    }

    fn adopt_plan(&mut self, mut plan: Plan, cluster: &mut Cluster, world: &World) -> Result<(), Violation> {
        let (name, live) = (&self.actor.name, world.server.resources.get(&self.link));
        world.trace(|| {
            let events =
                plan.actions.iter().filter_map(|it| if let Action::Event(it) = it { Some(&it.message) } else { None });
            format!("{name}: {} {:?}", plan.reason, events.collect::<Vec<_>>())
        });
        let is_true = match plan.reason {
            "Synced" => is_synced(live, &self.object),
            // Someone may have made another of its name since the delete was sent.
            "Deleted" => {
                live.is_none_or(|it| self.situation.memory.deleting.as_ref().is_some_and(|id| it["id"] != **id))
            }
            _ => true,
        };
        if !is_true && !world.oracle.is_disturbed(&self.actor, &self.link) {
            return Promise::SuccessIsTrue.broken(format!("{name} is {}, but has {}", plan.reason, json!(live)));
        }
        cluster.entries.get_mut(&self.path).into_iter().for_each(|entry| entry.memory = plan.memory.clone());
        plan.actions.retain(|action| !matches!(action, Action::Event(_) | Action::Children(_)));
        plan.actions.reverse();
        self.plan = Some(plan);
        Ok(())
    }

    fn act(&mut self, action: Action, cluster: &mut Cluster, now: u64) -> Progress {
        let (kube, holder) = (&mut cluster.kube, holder_of(&self.path));
        let release = |object: &mut Value| object["metadata"]["finalizers"] = json!([]);
        match action {
            Action::Status(status) => kube.edit(&holder, now, |object| object["status"] = status),
            Action::Companion(companion) => kube.apply(&companion, "aileron", now),
            Action::Release => kube.edit(&self.path, now, release),
            Action::DropCompanion => {
                kube.edit(&holder, now, release);
                kube.delete(&holder, now)
            }
            other => unreachable!("nothing here asks for {other:?}"),
        };
        Progress::UnderWay
    }
}

impl Survey {
    fn of(cluster: &Cluster) -> Survey {
        let summaries = || cluster.entries.values().map(|entry| &entry.summary);
        let leaving = summaries().filter_map(|it| it.leaving.clone()).collect();
        let wanted = summaries().filter(|it| it.leaving.is_none()).filter_map(|it| it.link.clone()).collect();
        Survey { leaving, wanted, replies: Vec::new(), batch: Vec::new() }
    }
}
