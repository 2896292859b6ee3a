//! One reconcile: asks the engine for its next move until it has a plan, and carries that out.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use aileron_runtime::wit::{self, Action, Move, Role};
use futures_util::future::try_join_all;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::api::DynamicObject;
use kube::runtime::events::{Event, EventType};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::children;
use crate::cluster::{has_finalizer, in_time};
use crate::error::{Error, unless_gone};
use crate::operator::{Operator, Source};
use crate::org::{Login, Org};
use crate::store::{Entry, Key, Objects, Slot, Store, Stored, Wake, version};

/// How often to try to save a value that will never be returned again, a second apart.
const SAVE_TRIES: u32 = 30;

/// How often to look for the watch to bring an edit that a write ran into.
const CATCH_UP_TRIES: u32 = 20;

/// For how long one listing of an org stands for what needs what.
const SURVEY_LIFE: Duration = Duration::from_millis(500);
const LISTS_AT_ONCE: usize = 16;

pub struct Reconcile<'a> {
    operator: &'a Arc<Operator>,
    org: &'a Org,
    key: &'a Key,
    login: Option<Arc<Login>>,
    situation: wit::Situation,
    /// As they were at the start, and then as our own writes leave them.
    pub objects: Objects,
}

impl<'a> Reconcile<'a> {
    pub fn new(
        operator: &'a Arc<Operator>,
        org: &'a Org,
        key: &'a Key,
        entry: &Entry,
        store: &Store,
        wake: Wake,
        memory: Option<String>,
    ) -> Reconcile<'a> {
        let login = org.current_login();
        let rivals =
            entry.summary.link.iter().flat_map(|link| store.claimants(link)).filter(|(other, _)| *other != key);
        let is_pending = |link: &&String| store.claimants(link).map(|(_, it)| it.summary.synced).max() == Some(false);
        let situation = wit::Situation {
            now: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            interval_ms: operator.settings.interval().as_millis() as u32,
            adopt: operator.settings.adopt,
            has_token: login.is_some(),
            socket_up: org.socket_up.load(Ordering::Relaxed),
            definition_terminating: false,
            braked: false,
            needed: None,
            has_neighbour: store.has_neighbour(key, &entry.summary),
            rivals: rivals.map(|(_, rival)| rival.summary.claim.clone()).collect(),
            pending: entry.summary.needs.iter().filter(is_pending).cloned().collect(),
            seen: wake.seen,
            nudged: wake.nudged,
            memory,
        };
        Reconcile { operator, org, key, login, situation, objects: entry.objects.clone() }
    }

    /// `screening` has the policies' answers on the object.
    pub async fn run(&mut self, screening: &wit::Screening) -> Result<wit::Plan, Error> {
        if self.objects.get(Slot::Object).is_some_and(|object| object.meta.deletion_timestamp.is_some()) {
            self.situation.definition_terminating =
                self.operator.cluster.is_definition_terminating(&self.key.kind).await?;
        }
        let (mut replies, mut is_protected) = (Vec::new(), false);
        let mut plan = loop {
            let subject = self.objects.subject(&self.operator.cluster_id, &self.operator.settings.rule);
            match self.operator.engine.operate(&subject, screening, &self.situation, &replies)? {
                Move::Protect if std::mem::replace(&mut is_protected, true) => return Err(Error::FinalizerDropped),
                Move::Protect => self.set_finalizer(Slot::Object, true).await?,
                Move::Survey => {
                    self.situation.needed = Some(self.survey().await?);
                    replies.clear();
                }
                Move::Send(request)
                    if request.method == wit::Method::Delete && !self.situation.braked && !self.may_delete() =>
                {
                    self.situation.braked = true;
                }
                Move::Call(request) => replies.push(self.operator.cluster.call(request).await),
                Move::Send(request) => replies.push(self.send(request).await?),
                Move::Done(plan) => break plan,
            }
        };
        let mut children = Ok(());
        for action in std::mem::take(&mut plan.actions) {
            match action {
                Action::Children(wanted) => children = self.mirror(wanted).await,
                Action::Save(secret) => self.save(&serde_json::from_str(&secret)?).await?,
                Action::Event(event) => self.publish(event).await,
                Action::Companion(companion) => self.apply_companion(&serde_json::from_str(&companion)?).await?,
                Action::Status(status) => self.set_status(serde_json::from_str(&status)?).await?,
                Action::Edit(patch) => {
                    self.operator.cluster.edit(&self.key.path(Slot::Object), &serde_json::from_str(&patch)?).await?
                }
                Action::Release => self.release().await?,
                Action::DropCompanion => self.drop_companion().await?,
            }
        }
        children.map(|()| plan)
    }

    /// Whether anything needs the object's resource. One listing of the org serves all that are deleted together.
    async fn survey(&self) -> Result<String, Error> {
        let mut last = self.org.survey.lock().await;
        let link = self.operator.store().get(self.key).and_then(|it| it.summary.link.clone()).ok_or(Error::Changed)?;
        if let Some(needed) = last.iter().filter(|(at, _)| at.elapsed() < SURVEY_LIFE).find_map(|it| it.1.get(&link)) {
            return Ok(needed.clone());
        }
        let (mut leaving, mut wanted, mut replies) = (Vec::new(), Vec::new(), Vec::new());
        for (_, Entry { summary, .. }) in self.operator.store().entries() {
            match &summary.leaving {
                Some(it) => leaving.push(it.clone()),
                None => wanted.extend(summary.link.clone()),
            }
        }
        let found = loop {
            match self.operator.engine.needed(&link, &leaving, &wanted, &replies)? {
                Ok(found) => break found.into_iter().collect(),
                Err(requests) => {
                    for some in requests.chunks(LISTS_AT_ONCE) {
                        replies.extend(try_join_all(some.iter().map(|request| self.send(request.clone()))).await?);
                    }
                }
            }
        };
        last.insert((Instant::now(), found)).1.get(&link).cloned().ok_or(Error::Changed)
    }

    fn may_delete(&self) -> bool {
        let is_released = self.operator.store().get(self.key).is_some_and(|entry| entry.summary.passes_brake);
        is_released
            || self.operator.brake.admit(self.key, || self.operator.store().entries().any(|(_, it)| it.summary.is_held))
    }

    async fn send(&self, request: wit::Request) -> Result<wit::Reply, Error> {
        let Some(login) = &self.login else { return Ok(wit::Reply::Unanswered("there is no token".to_owned())) };
        if request.returns_once {
            let probe = json!({"metadata": {"generateName": "probe-"}});
            if let Err(error) = self.operator.cluster.create_secret(&self.key.namespace, &probe, true).await {
                return Ok(wit::Reply::Unanswered(format!(
                    "what is returned only once could not be saved in a Secret: {error}"
                )));
            }
        }
        self.org.wait_out_backoff().await;
        // It may have been given `keep`, or lost its grant, since the decision began.
        let is_regranted = !Arc::ptr_eq(&self.objects.precinct, &self.operator.precincts.of(&self.key.namespace));
        if is_regranted || request.method == wit::Method::Delete && self.newer(Slot::Object).is_some() {
            return Err(Error::Changed);
        }
        let method = request.method;
        let reply = aileron_runtime::send(&login.client, request).await;
        let status = match &reply {
            wit::Reply::Answered(answer) => Some(answer.status),
            wit::Reply::Unanswered(_) => None,
        };
        self.org.note_reply(status);
        self.operator.metrics.requested(&self.org.name, method, status);
        Ok(reply)
    }

    /// The same object, if it has changed since we read or wrote it.
    fn newer(&self, slot: Slot) -> Option<Arc<Stored>> {
        let ours = &self.objects.get(slot)?.meta;
        let cached = self.operator.store().get(self.key)?.objects.get(slot)?.clone();
        (cached.meta.uid == ours.uid && version(&cached.meta) > version(ours)).then_some(cached)
    }

    /// Takes in the reply to a write. An object that is gone leaves the cache, whatever the watch has said so far.
    fn written(&mut self, slot: Slot, reply: Result<DynamicObject, Error>) -> Result<(), Error> {
        if let (Err(error), Some(gone)) = (&reply, self.objects.get(slot))
            && error.has_code(404)
        {
            self.operator.forget(self.key, slot, gone.meta.uid.as_deref());
        }
        let stored = Stored::new(reply?, &self.key.collection(slot));
        self.objects.set(slot, Some(stored.clone()));
        self.operator.remember(self.key, slot, stored, Source::Reply);
        Ok(())
    }

    async fn set_finalizer(&mut self, slot: Slot, wanted: bool) -> Result<(), Error> {
        let Some(stored) = self.objects.get(slot).filter(|stored| has_finalizer(&stored.meta) != wanted) else {
            return Ok(());
        };
        let reply = self.operator.cluster.set_finalizer(&self.key.path(slot), &stored.meta, wanted).await;
        self.written(slot, reply)
    }

    async fn set_status(&mut self, status: Value) -> Result<(), Error> {
        let slot = if self.key.kind.role == Role::Companion { Slot::Companion } else { Slot::Object };
        let Some(holder) = self.objects.get(slot) else { return Ok(()) };
        let (cluster, collection) = (&self.operator.cluster, self.key.collection(slot));
        let reply = cluster.set_status(&collection, &holder.meta, status.clone()).await;
        if !reply.as_ref().is_err_and(Error::is_conflict) {
            return self.written(slot, reply);
        }
        // An edit came in between. The status still records what was created, so it goes onto the edited object.
        for _ in 0..CATCH_UP_TRIES {
            if let Some(edited) = self.newer(slot) {
                match cluster.set_status(&collection, &edited.meta, status.clone()).await {
                    Err(error) if error.is_conflict() => {}
                    reply => return self.written(slot, reply).and(Err(Error::Changed)),
                }
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Err(Error::Changed)
    }

    async fn apply_companion(&mut self, companion: &Value) -> Result<(), Error> {
        let reply = self.operator.cluster.apply(&self.key.path(Slot::Companion), companion).await;
        self.written(Slot::Companion, reply)
    }

    async fn release(&mut self) -> Result<(), Error> {
        match self.objects.get(Slot::Object) {
            Some(_) => unless_gone(self.set_finalizer(Slot::Object, false).await).map(drop),
            None => self.operator.cluster.release_unseen_secret(&self.key.namespace, &self.key.name).await,
        }
    }

    async fn drop_companion(&mut self) -> Result<(), Error> {
        unless_gone(self.set_finalizer(Slot::Companion, false).await)?;
        let Some(uid) = self.objects.get(Slot::Companion).and_then(|it| it.meta.uid.clone()) else { return Ok(()) };
        self.operator.cluster.delete(&self.key.path(Slot::Companion), &uid).await?;
        self.operator.forget(self.key, Slot::Companion, Some(&uid));
        Ok(())
    }

    async fn mirror(&self, wanted: Vec<wit::Child>) -> Result<(), Error> {
        let Some(object) = self.objects.get(Slot::Object) else { return Ok(()) };
        children::mirror(self.operator, self.key, object.meta.uid.as_deref().unwrap_or_default(), wanted).await
    }

    async fn save(&self, secret: &Value) -> Result<(), Error> {
        let mut tries = 1;
        loop {
            match self.operator.cluster.create_secret(&self.key.namespace, secret, false).await {
                Err(_) if tries < SAVE_TRIES => tokio::time::sleep(Duration::from_secs(1)).await,
                result => return result,
            }
            tries += 1;
        }
    }

    /// The log line comes first: a namespace that is being deleted takes no events.
    async fn publish(&self, wit::Event { warning, reason, message }: wit::Event) {
        match warning {
            true => tracing::warn!(object = %self.key, reason, "{message}"),
            false => tracing::info!(object = %self.key, reason, "{message}"),
        }
        let collection = self.key.collection(Slot::Object).0;
        let about = ObjectReference {
            api_version: Some(collection.api_version),
            kind: Some(collection.kind),
            namespace: Some(self.key.namespace.clone()),
            name: Some(self.key.name.clone()),
            uid: self.objects.get(Slot::Object).and_then(|object| object.meta.uid.clone()),
            ..ObjectReference::default()
        };
        let type_ = if warning { EventType::Warning } else { EventType::Normal };
        let note = Some(message[..message.floor_char_boundary(1024)].to_owned());
        let event = Event { type_, reason, note, action: "Reconcile".to_owned(), secondary: None };
        if let Err(error) = in_time(self.operator.recorder(warning).publish(&event, &about)).await {
            tracing::debug!(object = %self.key, "an event was not published: {error}");
        }
    }
}
