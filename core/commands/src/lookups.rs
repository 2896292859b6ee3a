//! What the input refers to and does not define, as it is live. Each resource is read once.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::pin::pin;

use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::{Answer, Api, Failure};
use futures_util::future::{Either, select};

pub(crate) struct Lookups<'a> {
    api: Api<'a>,
    found: RefCell<HashMap<ResourceId, Result<Option<Object>, Failure>>>,
}

impl<'a> Lookups<'a> {
    pub fn new(api: Api<'a>) -> Lookups<'a> {
        Lookups { api, found: RefCell::default() }
    }

    /// Reads those that have not been read. An interrupt ends it.
    pub async fn read(&self, ids: impl IntoIterator<Item = ResourceId>) {
        let mut seen = HashSet::new();
        let is_new = |id: &ResourceId| !self.found.borrow().contains_key(id) && seen.insert(id.clone());
        let ids: Vec<ResourceId> = ids.into_iter().filter(is_new).collect();
        let requests = ids.iter().map(|id| Request::get(id.path())).collect();
        let host = self.api.host;
        let replies = pin!(host.send_all(requests, self.api.concurrency));
        let Either::Right((replies, _)) = select(pin!(host.after_interrupt(0)), replies).await else { return };
        let results = replies.iter().map(|reply| Answer::of(reply)?.resource());
        self.found.borrow_mut().extend(ids.into_iter().zip(results));
    }

    pub fn is_empty(&self) -> bool {
        self.found.borrow().is_empty()
    }

    pub fn live(&self, id: &ResourceId) -> Option<Object> {
        self.found.borrow().get(id)?.as_ref().ok()?.clone()
    }

    pub fn exists(&self, id: &ResourceId) -> bool {
        matches!(self.found.borrow().get(id), Some(Ok(Some(_))))
    }

    /// The API has said so.
    pub fn is_missing(&self, id: &ResourceId) -> bool {
        matches!(self.found.borrow().get(id), Some(Ok(None)))
    }

    /// Why it could not be read. That the token may not view it is no failure: many a token is kept to one GVC.
    pub fn failure(&self, id: &ResourceId) -> Option<Failure> {
        let failure = self.found.borrow().get(id)?.as_ref().err()?.clone();
        (!matches!(failure, Failure::Refused { status: 403, .. })).then_some(failure)
    }

    /// For when time has passed.
    pub fn forget(&self) {
        self.found.take();
    }
}
