//! Lists of whole kinds, as far as the token can see them.

use std::collections::BTreeSet;

use aileron_manifest::resource::self_link;
use aileron_model::Object;
use aileron_model::kind::{Kind, Scope};
use aileron_model::link::{ResourceId, collection_path};
use aileron_protocol::api::Request;
use serde_json::Value;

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

    /// The resources of these kinds that the token can see. Where it may not list a kind across the org, it lists it in
    /// `gvcs` and in every GVC that it can see.
    pub async fn visible(
        &self,
        kinds: &[&'static Kind],
        mut gvcs: BTreeSet<String>,
    ) -> Result<Vec<(ResourceId, Object)>, BatchError> {
        let mut found = Vec::new();
        let unseen = self.list_each(kinds.iter().map(|kind| (*kind, None)).collect(), &mut found).await?;
        gvcs.extend(found.iter().filter(|(id, _)| id.kind.cascades).map(|(id, _)| id.name.clone()));
        let in_gvcs = unseen.into_iter().filter(|kind| kind.scope == Scope::Gvc);
        let in_gvcs = in_gvcs.flat_map(|kind| gvcs.iter().map(move |gvc| (kind, Some(gvc.as_str())))).collect();
        self.list_each(in_gvcs, &mut found).await?;
        Ok(found)
    }

    /// Gives the kinds that the token may not list.
    async fn list_each(
        &self,
        collections: Vec<(&'static Kind, Option<&str>)>,
        found: &mut Vec<(ResourceId, Object)>,
    ) -> Result<Vec<&'static Kind>, BatchError> {
        let Listing { api, doing, org, term, is_org_hidden } = *self;
        let paths: Vec<String> = collections.iter().map(|(kind, gvc)| collection_path(kind, org, *gvc)).collect();
        // A GVC that is not there has nothing in it.
        let may_be_missing = is_org_hidden || collections.iter().any(|(_, gvc)| gvc.is_some());
        let read = |answer: Answer| {
            let is_unseen = answer.status == 403 || may_be_missing && answer.is_not_found();
            if is_unseen { Ok(None) } else { answer.items().map(Some) }
        };
        let ask = |path: &String| match term {
            Some(term) => Request::query(path, vec![term.clone()]),
            None => Request::list(path.clone()),
        };
        let answers = api.send_all(doing, paths.iter().map(ask).collect(), Ok).await?;
        let mut lists = Vec::new();
        for ((kind, _), answer) in collections.iter().zip(answers) {
            let items = if answer.lacks(kind) { Ok(None) } else { read(answer) };
            lists.push(items.map_err(|failure| BatchError { doing: doing.to_owned(), failure })?);
        }

        // One empty list is too little to delete on, so a query has to agree with it.
        let is_empty = |at: &usize| term.is_none() && lists[*at] == Some(Vec::new());
        let empty: Vec<usize> = (0..lists.len()).filter(is_empty).collect();
        let queries = empty.iter().map(|at| Request::query(&paths[*at], Vec::new())).collect();
        for (at, items) in empty.iter().zip(api.send_all(doing, queries, read).await?) {
            lists[*at] = Some(items.unwrap_or_default());
        }

        let mut unseen = Vec::new();
        for ((kind, _), items) in collections.into_iter().zip(lists) {
            let Some(items) = items else {
                unseen.push(kind);
                continue;
            };
            for item in items {
                let live = if let Value::Object(live) = item { live } else { Object::new() };
                let id = self_link(&live).filter(|id| id.kind == kind && id.org == org);
                let id = id.ok_or_else(|| BatchError { doing: doing.to_owned(), failure: Failure::Garbled })?;
                if !aileron_manifest::release_names::is_lock(&id.name) {
                    found.push((id, live));
                }
            }
        }
        Ok(unseen)
    }
}
