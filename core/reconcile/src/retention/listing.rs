//! Lists of whole kinds, as far as the token can see them.

use std::collections::BTreeSet;

use aileron_manifest::resource::self_link;
use aileron_model::Object;
use aileron_model::kind::{Kind, Scope};
use aileron_model::link::{ResourceId, collection_path};
use aileron_protocol::api::{Reply, Request, Response};
use serde_json::Value;

use super::list_items;
use crate::api::{Answer, Api, BatchError};
use crate::failure::Failure;

/// How to list in one org.
pub struct Listing<'a> {
    /// Sends the requests.
    pub api: Api<'a>,
    /// What for, in an error's words.
    pub doing: &'a str,
    /// Where.
    pub org: &'a str,
    /// Only what meets this term of a query.
    pub term: Option<&'a Value>,
    /// The API says "not found" of the org itself, so that is how it answers a token that may not look.
    pub is_org_hidden: bool,
}

impl<'a> Listing<'a> {
    /// Of everything.
    pub fn new(api: Api<'a>, doing: &'a str, org: &'a str) -> Listing<'a> {
        Listing { api, doing, org, term: None, is_org_hidden: false }
    }

    /// Hands `each` the resources of these kinds that the token can see, kind by kind. Where it may not list a kind
    /// across the org, it lists it in `gvcs` and in every GVC that it can see.
    pub async fn visible(
        &self,
        kinds: &[&'static Kind],
        mut gvcs: BTreeSet<String>,
        mut each: impl FnMut(ResourceId, Object),
    ) -> Result<(), BatchError> {
        let mut noting_gvcs = |id: ResourceId, live| {
            gvcs.extend(id.kind.cascades.then(|| id.name.clone()));
            each(id, live);
        };
        let unseen = self.list_each(kinds.iter().map(|kind| (*kind, None)).collect(), &mut noting_gvcs).await?;
        let in_gvcs = unseen.into_iter().filter(|kind| kind.scope == Scope::Gvc);
        let in_gvcs = in_gvcs.flat_map(|kind| gvcs.iter().map(move |gvc| (kind, Some(gvc.as_str())))).collect();
        self.list_each(in_gvcs, &mut each).await.map(drop)
    }

    /// Gives the kinds that the token may not list.
    async fn list_each(
        &self,
        collections: Vec<(&'static Kind, Option<&str>)>,
        each: &mut dyn FnMut(ResourceId, Object),
    ) -> Result<Vec<&'static Kind>, BatchError> {
        let Listing { api, doing, org, term, is_org_hidden } = *self;
        let paths: Vec<String> = collections.iter().map(|(kind, gvc)| collection_path(kind, org, *gvc)).collect();
        // A GVC that is not there has nothing in it.
        let may_be_missing = is_org_hidden || collections.iter().any(|(_, gvc)| gvc.is_some());
        let mut read = |kind: &'static Kind, reply: Reply, is_first: bool| {
            let count = match reply {
                Reply::Answered(Response { status: 200..300, body, .. }) => {
                    self.read_items(kind, &body, each).map(Some)
                }
                refusal => Answer::of(&refusal).and_then(|answer| {
                    let is_unseen = answer.status == 403 || may_be_missing && answer.is_not_found();
                    if is_unseen || is_first && answer.lacks(kind) { Ok(None) } else { answer.accepted().map(|_| None) }
                }),
            };
            count.map_err(|failure| BatchError { doing: doing.to_owned(), failure })
        };
        let ask = |path: &String| match term {
            Some(term) => Request::query(path, vec![term.clone()]),
            None => Request::list(path.clone()),
        };
        let replies = api.host.send_all(paths.iter().map(ask).collect(), api.concurrency).await;
        let (mut unseen, mut empty) = (Vec::new(), Vec::new());
        for (((kind, _), path), reply) in collections.into_iter().zip(&paths).zip(replies) {
            match read(kind, reply, true)? {
                None => unseen.push(kind),
                // One empty list is too little to delete on, so a query has to agree with it.
                Some(0) if term.is_none() => empty.push((kind, Request::query(path, Vec::new()))),
                Some(_) => {}
            }
        }
        let (kinds, queries): (Vec<_>, Vec<_>) = empty.into_iter().unzip();
        for (kind, reply) in kinds.into_iter().zip(api.host.send_all(queries, api.concurrency).await) {
            if read(kind, reply, false)?.is_none() {
                unseen.push(kind);
            }
        }
        Ok(unseen)
    }

    /// Gives how many there were.
    fn read_items(&self, kind: &Kind, list: &[u8], each: &mut dyn FnMut(ResourceId, Object)) -> Result<usize, Failure> {
        let mut take = |live: Object| {
            let id = self_link(&live).filter(|id| id.kind == kind && id.org == self.org)?;
            if !aileron_manifest::release_names::is_lock(&id.name) {
                each(id, live);
            }
            Some(())
        };
        list_items::read(list, &mut take).ok_or(Failure::Garbled)
    }
}
