//! The status socket, which tells a client when the deployments of the workloads that it named have changed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Notify;

use super::{Shared, lock};
use crate::address::Address;
use crate::kind::Kind;

#[derive(Deserialize)]
struct Registration {
    token: String,
    interests: Vec<Interest>,
}

#[derive(Deserialize)]
struct Interest {
    org: String,
    gvc: String,
    workload: String,
}

type WatcherId = u64;

#[derive(Default)]
struct Watcher {
    interests: Vec<Address>,
    /// A set, so that a slow client costs bounded memory and still hears of every workload that changed.
    unsent: BTreeSet<Address>,
    wake: Arc<Notify>,
}

#[derive(Default)]
pub(crate) struct Watchers {
    by_id: HashMap<WatcherId, Watcher>,
    by_workload: HashMap<Address, HashSet<WatcherId>>,
    last_id: WatcherId,
}

impl Watchers {
    pub(crate) fn count(&self) -> usize {
        self.by_id.len()
    }

    pub(super) fn announce(&mut self, workloads: &[Address]) {
        for workload in workloads {
            for id in self.by_workload.get(workload).into_iter().flatten() {
                if let Some(watcher) = self.by_id.get_mut(id) {
                    watcher.unsent.insert(workload.clone());
                    watcher.wake.notify_one();
                }
            }
        }
    }

    fn join(&mut self) -> (WatcherId, Arc<Notify>) {
        self.last_id += 1;
        (self.last_id, Arc::clone(&self.by_id.entry(self.last_id).or_default().wake))
    }

    fn leave(&mut self, id: WatcherId) {
        self.set_interests(id, Vec::new());
        self.by_id.remove(&id);
    }

    fn set_interests(&mut self, id: WatcherId, interests: Vec<Address>) {
        let Some(watcher) = self.by_id.get_mut(&id) else { return };
        for former in std::mem::replace(&mut watcher.interests, interests) {
            if let Some(ids) = self.by_workload.get_mut(&former) {
                ids.remove(&id);
                if ids.is_empty() {
                    self.by_workload.remove(&former);
                }
            }
        }
        for workload in &watcher.interests {
            self.by_workload.entry(workload.clone()).or_default().insert(id);
        }
    }

    fn take_unsent(&mut self, id: WatcherId) -> BTreeSet<Address> {
        self.by_id.get_mut(&id).map(|watcher| std::mem::take(&mut watcher.unsent)).unwrap_or_default()
    }
}

pub(super) async fn serve(shared: Arc<Shared>, mut socket: WebSocket) {
    let (id, wake) = lock(&shared.watchers).join();
    tokio::select! {
        () = shared.stopped() => {}
        // However the conversation ends, there is nobody left to tell.
        _ = converse(&shared, &mut socket, id, &wake) => {}
    }
    lock(&shared.watchers).leave(id);
}

async fn converse(shared: &Shared, socket: &mut WebSocket, id: WatcherId, wake: &Notify) -> Result<(), axum::Error> {
    loop {
        tokio::select! {
            message = socket.recv() => match message.transpose()? {
                None => return Ok(()),
                Some(Message::Text(text)) => match interests(shared, &text) {
                    Some(interests) => lock(&shared.watchers).set_interests(id, interests),
                    None => return socket.send(rejection()).await,
                },
                Some(_) => {}
            },
            () = wake.notified() => {
                let changed = lock(&shared.watchers).take_unsent(id);
                for Address { org, gvc, name, .. } in changed {
                    socket.send(Message::text(json!({ "org": org, "gvc": gvc, "workload": name }).to_string())).await?;
                }
            }
        }
    }
}

/// The workloads that a message names, if it is a registration with an accepted token.
fn interests(shared: &Shared, text: &str) -> Option<Vec<Address>> {
    let registration = serde_json::from_str::<Registration>(text).ok()?;
    let orgs = registration.interests.iter().map(|interest| interest.org.as_str());
    if !lock(&shared.tokens).may_watch(&registration.token, orgs) {
        return None;
    }
    let address =
        |Interest { org, gvc, workload }| Address { kind: Kind::Workload, org, gvc: Some(gvc), name: workload };
    Some(registration.interests.into_iter().map(address).collect())
}

fn rejection() -> Message {
    let reason = "expected {token, interests} with a valid token".into();
    Message::Close(Some(CloseFrame { code: close_code::POLICY, reason }))
}
