//! What it takes to believe that resources do not exist yet.

use std::collections::{BTreeMap, HashSet};
use std::pin::pin;

use aileron_manifest::json::{list, text};
use aileron_model::link::ResourceId;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{Answer, BatchError, Failure};
use futures_util::future::{Either, select};
use serde_json::Value;

use super::entry::Entry;
use super::error::Result;
use super::{Change, Run};

/// From this many workloads in a GVC, two lists are cheap beside a read of each.
const MANY_WORKLOADS: usize = 50;

impl Run<'_> {
    /// If a plan found nothing at all, the endpoint may not be the API's.
    pub(super) async fn confirm_org(&self, change: &Change, plan: &[Entry]) -> Result<()> {
        let is_absent = |entry: &Entry| {
            entry.action == Action::Create || entry.id.parent().is_some_and(|gvc| self.lookups.is_missing(&gvc))
        };
        let Some(first) = plan.first().filter(|_| plan.iter().all(is_absent)) else { return Ok(()) };
        let failure = match self.api.confirm_org(&first.id.org).await {
            Ok(()) => return Ok(()),
            Err(Failure::NoOrg(_)) if self.would_create(change, &first.id).await => return Ok(()),
            Err(failure) => failure,
        };
        self.progress.borrow_mut().entries = None;
        Err(BatchError { doing: "plan".to_owned(), failure }.into())
    }

    /// A server may hide the org from a token that can still write in it. A secret is not sent to find that out.
    async fn would_create(&self, change: &Change, id: &ResourceId) -> bool {
        let resource = change.resources.iter().find(|resource| resource.id == *id);
        let Some(resource) = resource.filter(|_| id.kind.honours_dry_run && !id.kind.has_secret_data) else {
            return false;
        };
        let request = Request::new(Method::Put, format!("{}?dryRun=true", id.path()), Some(resource.manifest().into()));
        matches!(self.api.send(request).await.and_then(Answer::resource), Ok(Some(_)))
    }

    /// Does `work`, and meanwhile finds the workloads that it can create unread, which halves its time under a rate
    /// limit. If one exists after all, the API refuses the create, and it is read like any other.
    pub(super) async fn while_listing<T>(&self, change: &Change, work: impl Future<Output = T>) -> T {
        match select(pin!(self.unlisted_workloads(change)), pin!(work)).await {
            Either::Left((unlisted, work)) => {
                self.unlisted.replace(unlisted);
                let result = work.await;
                self.unlisted.take();
                result
            }
            Either::Right((result, _)) => result,
        }
    }

    async fn unlisted_workloads(&self, change: &Change) -> HashSet<ResourceId> {
        let mut collections = BTreeMap::<String, Vec<&ResourceId>>::new();
        for id in change.resources.iter().map(|resource| &resource.id).filter(|id| id.kind.has_deployments) {
            collections.entry(id.collection_path()).or_default().push(id);
        }
        collections.retain(|_, ids| ids.len() >= MANY_WORKLOADS);
        // First pages only, so that a large GVC costs no more than a small one.
        let ask =
            |path: &String| [Request::get(path.clone()), Request { paged: false, ..Request::query(path, vec![]) }];
        let replies = self.host.send_all(collections.keys().flat_map(ask).collect(), self.api.concurrency).await;
        let mut unlisted = HashSet::new();
        for (ids, replies) in collections.into_values().zip(replies.chunks(2)) {
            let lists: Option<Vec<_>> = replies.iter().map(|reply| all_names(Answer::of(reply).ok()?)).collect();
            if let Some(lists) = lists {
                unlisted
                    .extend(ids.into_iter().filter(|id| !lists.iter().any(|names| names.contains(&id.name))).cloned());
            }
        }
        unlisted
    }
}

/// Unless there is another page. A GVC that is yet to be created has none.
fn all_names(answer: Answer) -> Option<HashSet<String>> {
    if answer.is_not_found() {
        return Some(HashSet::new());
    }
    let page = Value::from(answer.accepted().ok()??);
    let is_whole = !list(&page["links"]).iter().any(|link| link["rel"] == "next");
    let items = page["items"].as_array().filter(|_| is_whole)?;
    Some(items.iter().map(|item| text(&item["name"]).to_owned()).collect())
}
