//! Writing a release's records, in an order that a rerun can pick up at any point.

use aileron_model::Object;
use serde_json::Value;

use super::draft::timestamp;
use super::record::{self, DEPLOYED, FAILED, Revision, SUPERSEDED, UNINSTALLED, UNINSTALLING};
use super::{Draft, ReleaseError};
use crate::reconcile::{Answer, Api, Failure};
use aileron_manifest::json::text;
use aileron_manifest::{owner, tags};
use aileron_protocol::api::{Method, Request};

const RECORDING: &str = "write the release's record";

/// How far the work has come.
#[derive(Debug)]
pub enum Milestone {
    /// Nothing is written yet. The record goes first, so that whatever is created after it can be found again.
    Begin,
    /// Pruning is next, which must not happen if a tool that takes no lock has started on the release.
    Confirm,
    /// It is over.
    End(ReleaseResult),
}

/// How the work ended.
#[derive(Debug, Default)]
pub struct ReleaseResult {
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// The links of the prune candidates that a later command may still have to delete.
    pub remaining: Vec<String>,
    /// How many revisions to keep; 0 is all.
    pub most_revisions: usize,
    /// Milliseconds since 1970.
    pub now: u64,
}

impl Draft {
    /// Brings the records up to date, and gives the revision's number.
    pub async fn record(&self, api: Api<'_>, milestone: &Milestone) -> Result<u32, ReleaseError> {
        match milestone {
            Milestone::Begin if self.is_uninstall() => {
                self.write(api, [restated(&self.revision, UNINSTALLING, "Uninstall under way")].into_iter()).await?
            }
            Milestone::Confirm if self.is_uninstall() => {}
            Milestone::Begin => self.begin(api).await?,
            Milestone::Confirm => self.confirm(api).await?,
            Milestone::End(result) if self.is_uninstall() => self.end_uninstall(api, result).await?,
            Milestone::End(result) => self.end(api, result).await?,
        }
        Ok(self.revision.number())
    }

    async fn begin(&self, api: Api<'_>) -> Result<(), ReleaseError> {
        // Of two commands that start at once, only one can create it.
        let path = self.path_of(&self.revision).rsplit_once('/').map(|(collection, _)| collection.to_owned());
        let creation = Request::new(Method::Post, path.unwrap_or_default(), Some(self.revision.secret().into()));
        let is_taken =
            |answer: Answer| if answer.status == 409 { Ok(true) } else { without_echo(answer).map(|()| false) };
        if api.send_one(RECORDING, creation, is_taken).await? {
            // The client sends again after a lost reply, so it may be our own.
            let reveal = Request::new(Method::Get, self.path_of(&self.revision) + "/-reveal", None);
            let found = api.send_one(RECORDING, reveal, Answer::resource).await?;
            if found.as_ref().and_then(Revision::read).is_none_or(|found| found.body != self.revision.body) {
                return Err(ReleaseError::Overtaken(self.history.name.clone()));
            }
        }
        let pending = self.history.revisions.iter().filter(|revision| revision.is_pending());
        self.write(api, pending.map(abandoned)).await
    }

    async fn confirm(&self, api: Api<'_>) -> Result<(), ReleaseError> {
        let request = Request::new(Method::Get, self.path_of(&self.revision), None);
        let stored = api.send_one("read the release's record", request, Answer::resource).await?;
        let is_ours = stored.is_some_and(|it| tags::get(&it, "status").is_some_and(|it| it == self.revision.status()));
        if is_ours { Ok(()) } else { Err(ReleaseError::Overtaken(self.history.name.clone())) }
    }

    async fn end(&self, api: Api<'_>, result: &ReleaseResult) -> Result<(), ReleaseError> {
        self.confirm(api).await?;
        let mut revision = self.revision.clone();
        revision.note("resources", self.as_stored(api, result.failure.is_some()).await?);
        revision.note("lastDeployed", timestamp(result.now));
        revision.note("status", if result.failure.is_some() { FAILED } else { DEPLOYED });
        match &result.failure {
            Some(failure) => revision.note("description", format!("{} failed: {failure}", self.verb)),
            None if revision.body["info"]["description"] == "" => {
                revision.note("description", format!("{} complete", self.verb))
            }
            None => {}
        }
        // A release whose last resource has been deleted by name is no more.
        if self.verb == "Deletion" && revision.resources().is_empty() {
            return self.delete(api, self.history.revisions.iter().chain([&revision])).await;
        }
        self.write(api, [revision].into_iter()).await?;
        if result.failure.is_some() {
            return Ok(());
        }
        let (most, earlier) = (result.most_revisions, &self.history.revisions);
        let surplus = if most == 0 { 0 } else { (earlier.len() + 1).saturating_sub(most) };
        let (mut changed, mut dropped) = (Vec::new(), Vec::new());
        for (index, old) in earlier.iter().enumerate() {
            let mut new = if old.is_pending() { abandoned(old) } else { old.clone() };
            if old.status() == DEPLOYED {
                new.note("status", SUPERSEDED);
            }
            // A revision that lists what is still to be deleted is the only record of that.
            new.set_swept(old.is_swept() || !lists_any(old, &result.remaining));
            if index < surplus && new.is_swept() {
                dropped.push(new);
            } else if (new.status(), new.is_swept()) != (old.status(), old.is_swept()) {
                changed.push(new);
            }
        }
        self.write(api, changed.into_iter()).await?;
        self.delete(api, dropped.iter()).await
    }

    /// With the id and version by which `cpln helm` tells that a resource needs no write. It deletes whatever is
    /// listed, whoever owns it, so after a failure only what is ours stays listed.
    async fn as_stored(&self, api: Api<'_>, has_failed: bool) -> Result<Value, ReleaseError> {
        let listed = self.revision.resources();
        let requests = listed.iter().map(|it| Request::new(Method::Get, text(&it["link"]).to_owned(), None)).collect();
        let lives = api.send_all("read the release's resources", requests, |answer| Ok(answer.resource())).await?;
        let complete = |(listed, live): (&Value, Result<Option<Object>, Failure>)| {
            let mut listed = listed.as_object()?.clone();
            let Ok(live) = live else { return Some(listed) };
            // Only what was carried over from an earlier revision has an id by now.
            let is_carried = listed.contains_key("id");
            if has_failed || is_carried {
                let live = live.as_ref()?;
                let recorded = self.recorded_ids.get(text(&listed["link"]));
                let is_adopted = recorded.is_some_and(|id| live.get("id").is_some_and(|it| it == id));
                if !(self.owner.owns(live) || is_adopted && !owner::is_marked(live)) {
                    return None;
                }
            }
            let is_known = |key: &str| key == "id" || key == "version" && !has_failed && !is_carried;
            listed.extend(live.into_iter().flatten().filter(|(key, _)| is_known(key)));
            Some(listed)
        };
        Ok(listed.iter().zip(lives).filter_map(complete).collect())
    }

    /// The last revision stays for as long as anything remains, since it has the values that the data was made with.
    async fn end_uninstall(&self, api: Api<'_>, result: &ReleaseResult) -> Result<(), ReleaseError> {
        if let Some(failure) = &result.failure {
            return self
                .write(api, [restated(&self.revision, FAILED, &format!("Uninstall failed: {failure}"))].into_iter())
                .await;
        }
        let (last, remaining) = (self.revision.number(), &result.remaining);
        let stays = |it: &&Revision| !remaining.is_empty() && (it.number() == last || lists_any(it, remaining));
        let (kept, dropped): (Vec<_>, Vec<_>) = self.history.revisions.iter().partition(stays);
        let retire = |old: &Revision| {
            let mut new = old.clone();
            if old.number() == last {
                new.note("status", UNINSTALLED);
                new.note("lastDeployed", timestamp(result.now));
                new.note("description", "Uninstalled, except for what stores data or is still needed");
            } else if old.status() == DEPLOYED {
                new.note("status", SUPERSEDED);
            }
            new
        };
        self.write(api, kept.into_iter().map(retire)).await?;
        self.delete(api, dropped.into_iter()).await
    }

    async fn write(&self, api: Api<'_>, revisions: impl Iterator<Item = Revision>) -> Result<(), ReleaseError> {
        let requests = revisions.map(|it| Request::new(Method::Put, self.path_of(&it), Some(it.secret().into())));
        api.send_all(RECORDING, requests.collect(), without_echo).await?;
        Ok(())
    }

    async fn delete<'a>(
        &self,
        api: Api<'_>,
        revisions: impl Iterator<Item = &'a Revision>,
    ) -> Result<(), ReleaseError> {
        let requests = revisions.map(|revision| Request::new(Method::Delete, self.path_of(revision), None));
        let is_gone = |answer: Answer| if answer.is_not_found() { Ok(()) } else { answer.accepted().map(drop) };
        api.send_all("delete an old record", requests.collect(), is_gone).await?;
        Ok(())
    }

    fn path_of(&self, revision: &Revision) -> String {
        record::secret_id(&self.history.org, revision.secret_name()).map(|id| id.path()).unwrap_or_default()
    }
}

/// The command that began it is dead, or takes no lock and finds out from this that it must stop.
fn abandoned(pending: &Revision) -> Revision {
    restated(pending, FAILED, "Interrupted")
}

fn restated(revision: &Revision, status: &str, description: &str) -> Revision {
    let mut revision = revision.clone();
    revision.note("status", status);
    revision.note("description", description);
    revision
}

fn lists_any(revision: &Revision, links: &[String]) -> bool {
    revision.resources().iter().any(|listed| links.iter().any(|link| listed["link"] == **link))
}

/// The server quotes what it refuses, and a record's payload is one long word that holds every secret.
fn without_echo(answer: Answer) -> Result<(), Failure> {
    const LONGEST_WORD: usize = 40;
    let clean = |message: &str| {
        message
            .split(' ')
            .map(|word| if word.len() > LONGEST_WORD { "(sensitive)" } else { word })
            .collect::<Vec<_>>()
            .join(" ")
    };
    answer.accepted().map(drop).map_err(|failure| failure.with_server_text(clean))
}
