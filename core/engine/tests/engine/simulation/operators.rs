//! Operators in several clusters, each step of which can be the last before a crash. They make the promises that the
//! real host makes: one reconcile at a time for a link, and no delete for an object that has changed.

use std::collections::{BTreeMap, BTreeSet};

use aileron_engine::operate::{Action, Move, Situation, Subject, operate, survey};
use aileron_engine::reconcile::{Memory, Method, Reply, Request};
use aileron_engine::tags::{OWNER, RESOURCE_POLICY};
use serde_json::{Value, json};

use super::server::Server;

/// Cluster, namespace and name.
pub type Key = (&'static str, &'static str, &'static str);

/// Something that the engine is kept from seeing, to show that the checks notice a guard that is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blindfold {
    Keep,
    Owners,
    Rivals,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Status(u16),
    LostReply,
    /// The reply is lost, and the client sends it again.
    Resent,
}

struct Reconcile {
    key: Key,
    object: Value,
    situation: Situation,
    had_heir: bool,
    replies: Vec<Reply>,
    /// A delete takes no precondition, so it can only be judged by what was read.
    last_read: Value,
    /// What is left of its plan, last first.
    actions: Option<Vec<Action>>,
}

#[derive(Default)]
pub struct World {
    pub server: Server,
    pub objects: BTreeMap<Key, Value>,
    pub clock: u64,
    pub writes: usize,
    pub deletes: usize,
    pub blindfold: Option<Blindfold>,
    under_way: Vec<Reconcile>,
    memories: BTreeMap<Key, Memory>,
    /// The uid of each object with the id of each resource that it has synced with.
    managed: BTreeSet<(String, String)>,
}

pub fn is_terminating(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

/// Whether its owner tag is of something other than this cluster.
pub fn is_foreign(group: &Value, cluster: &str) -> bool {
    group["tags"][OWNER].as_str().is_some_and(|owner| !owner.starts_with(&format!("v1/cluster/{cluster}/")))
}

impl World {
    pub fn reconciles_under_way(&self) -> usize {
        self.under_way.len()
    }

    pub fn crash(&mut self, cluster: &str) {
        self.under_way.retain(|it| it.key.0 != cluster);
        self.memories.retain(|key, _| key.0 != cluster);
    }

    pub fn begin(&mut self, key: Key, seen: Option<Value>) {
        let is_same_link = |other: &Key| (other.0, other.2) == (key.0, key.2);
        let Some(object) = self.objects.get(&key).filter(|_| !self.under_way.iter().any(|it| is_same_link(&it.key)))
        else {
            return;
        };
        let rivals: Vec<_> = self.objects.iter().filter(|(other, _)| **other != key && is_same_link(other)).collect();
        let claims = rivals
            .iter()
            .filter(|_| self.blindfold != Some(Blindfold::Rivals))
            .map(|(other, it)| survey(&self.subject(other, it)).claim);
        let situation = Situation {
            now: self.clock,
            interval_ms: 30_000,
            adopt: true,
            has_token: true,
            rivals: claims.collect(),
            seen: seen.and_then(|it| it.as_object().cloned()),
            memory: self.memories.get(&key).cloned().unwrap_or_default(),
            ..Situation::default()
        };
        let had_heir = rivals.iter().any(|(_, rival)| !is_terminating(rival));
        self.under_way.push(Reconcile {
            key,
            object: object.clone(),
            situation,
            had_heir,
            replies: Vec::new(),
            last_read: Value::Null,
            actions: None,
        });
    }

    fn subject(&self, key: &Key, object: &Value) -> Subject {
        let mut object = object.clone();
        if self.blindfold == Some(Blindfold::Keep) {
            object["metadata"]["annotations"] = json!({});
        }
        Subject::new(Some(object.to_string().as_bytes()), None, key.0, &Default::default())
    }

    /// One request, or one write to the cluster. The error is a broken promise.
    pub fn advance(&mut self, index: usize, fault: Option<Fault>) -> Result<(), String> {
        let mut it = self.under_way.remove(index);
        let stored =
            self.objects.get(&it.key).filter(|stored| stored["metadata"]["uid"] == it.object["metadata"]["uid"]);
        let Some(is_current) = stored.map(|stored| *stored == it.object) else { return Ok(()) };
        match it.actions.as_mut().map(Vec::pop) {
            Some(None) => return Ok(()),
            Some(Some(Action::Status(status))) => self.edit(&mut it, is_current, |object| object["status"] = status),
            Some(Some(Action::Release)) if is_current => {
                self.objects.remove(&it.key);
                self.writes += 1;
            }
            Some(Some(_)) => {}
            None => match operate(&self.subject(&it.key, &it.object), &it.situation, &it.replies) {
                Move::Protect | Move::Send(Request { method: Method::Delete, .. }) if !is_current => return Ok(()),
                Move::Protect => self.edit(&mut it, true, |object| {
                    object["metadata"]["finalizers"] = json!(["cpln.io/sync-protection"])
                }),
                Move::Send(request) => self.send(&mut it, &request, fault)?,
                Move::Done(plan) => {
                    self.memories.insert(it.key, plan.memory);
                    it.actions = Some(plan.actions.into_iter().rev().collect());
                }
            },
        }
        self.under_way.insert(index, it);
        Ok(())
    }

    fn edit(&mut self, it: &mut Reconcile, is_current: bool, change: impl FnOnce(&mut Value)) {
        let stored = self.objects.get_mut(&it.key).unwrap();
        change(stored);
        self.writes += 1;
        if is_current {
            it.object = stored.clone();
        }
    }

    fn send(&mut self, it: &mut Reconcile, request: &Request, fault: Option<Fault>) -> Result<(), String> {
        self.judge(it, request).map_err(|broken| format!("{:?} {broken}: {}", it.key, it.last_read))?;
        if fault == Some(Fault::Resent) {
            self.server.handle(request);
        }
        let before = self.server.groups.get(it.key.2).cloned();
        let (status, mut body) = if let Some(Fault::Status(status)) = fault {
            (status, json!({"message": "fault"}))
        } else {
            self.server.handle(request)
        };
        if before.as_ref() != self.server.groups.get(it.key.2) {
            if before.is_some_and(|before| is_foreign(&before, it.key.0)) && request.method != Method::Delete {
                return Err(format!("{:?} wrote what is not its own", it.key));
            }
            self.writes += 1;
            self.deletes += usize::from(request.method == Method::Delete);
        }
        if request.method == Method::Get && status == 200 {
            it.last_read = body.clone();
            if !is_terminating(&it.object) {
                self.managed.insert((it.object["metadata"]["uid"].to_string(), body["id"].to_string()));
            }
        }
        if self.blindfold == Some(Blindfold::Owners) {
            body["tags"].as_object_mut().map(|tags| tags.remove(OWNER));
        }
        let reply = Reply::Answered { status, body: body.to_string().into() };
        it.replies.push(if fault == Some(Fault::LostReply) { Reply::Unanswered("lost".to_owned()) } else { reply });
        Ok(())
    }

    fn judge(&self, it: &Reconcile, request: &Request) -> Result<(), &'static str> {
        let (metadata, read) = (&it.object["metadata"], &it.last_read);
        let has_managed = self.managed.contains(&(metadata["uid"].to_string(), read["id"].to_string()));
        match request.method {
            Method::Get => Ok(()),
            _ if metadata["finalizers"].is_null() => Err("wrote with no finalizer"),
            Method::Post | Method::Put | Method::Patch => Ok(()),
            _ if !is_terminating(&it.object) => Err("deleted for a living object"),
            _ if [&metadata["annotations"], &read["tags"]].iter().any(|marks| marks[RESOURCE_POLICY] == "keep") => {
                Err("deleted what is kept")
            }
            _ if is_foreign(read, it.key.0) || read["tags"][OWNER].is_null() && !has_managed => {
                Err("deleted what is not its own")
            }
            _ if it.had_heir => Err("deleted what another object names"),
            Method::Delete => Ok(()),
        }
    }
}
