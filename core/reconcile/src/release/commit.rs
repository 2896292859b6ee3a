//! Writing a release's records, in an order that a rerun can pick up at any point.

use aileron_manifest::json::text;
use aileron_manifest::{owner, tags};
use aileron_model::Object;
use aileron_protocol::api::{Method, Request};
use serde_json::Value;

use super::draft::timestamp;
use super::revision::{DEPLOYED, FAILED, Revision, SUPERSEDED, UNINSTALLED, UNINSTALLING, secret_id};
use super::{Draft, ReleaseError, Result};
use crate::api::{Answer, Api};
use crate::failure::Failure;

const RECORDING: &str = "write the release's record";

/// How far the work has come.
#[derive(Debug)]
pub enum Phase {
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
    pub async fn record(&self, api: Api<'_>, phase: &Phase) -> Result<u32> {
        match phase {
            Phase::Begin if self.is_uninstall() => {
                self.write(api, [with_status(&self.revision, UNINSTALLING, "Uninstall under way")]).await?
            }
            Phase::Confirm if self.is_uninstall() => {}
            Phase::Begin => self.begin(api).await?,
            Phase::Confirm => self.confirm(api).await?,
            Phase::End(result) if self.is_uninstall() => self.end_uninstall(api, result).await?,
            Phase::End(result) => self.end(api, result).await?,
        }
        Ok(self.revision.number())
    }

    async fn begin(&self, api: Api<'_>) -> Result<()> {
        // Of two commands that start at once, only one can create it.
        let path = self.path_of(&self.revision).rsplit_once('/').map(|(collection, _)| collection.to_owned());
        let creation = Request::new(Method::Post, path.unwrap_or_default(), Some(self.revision.secret()));
        let is_taken =
            |answer: Answer| if answer.status == 409 { Ok(true) } else { without_echo(answer).map(|()| false) };
        if api.send_one(RECORDING, creation, is_taken).await? {
            // The client sends again after a lost reply, so it may be our own.
            let reveal = Request::get(self.path_of(&self.revision) + "/-reveal");
            let found = api.send_one(RECORDING, reveal, Answer::resource).await?;
            if found.as_ref().and_then(Revision::read).is_none_or(|found| found.body != self.revision.body) {
                return Err(ReleaseError::Overtaken(self.history.name.clone()));
            }
        }
        let pending = self.history.revisions.iter().filter(|revision| revision.is_pending());
        self.write(api, pending.map(abandoned)).await
    }

    async fn confirm(&self, api: Api<'_>) -> Result<()> {
        let request = Request::get(self.path_of(&self.revision));
        let stored = api.send_one("read the release's record", request, Answer::resource).await?;
        let status = stored.as_ref().and_then(|stored| tags::get(stored, "status"));
        let is_ours = status.is_some_and(|status| status == self.revision.status());
        if is_ours { Ok(()) } else { Err(ReleaseError::Overtaken(self.history.name.clone())) }
    }

    async fn end(&self, api: Api<'_>, result: &ReleaseResult) -> Result<()> {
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
            return self.delete(api, self.history.revisions.iter().chain([&revision]).collect()).await;
        }
        let fallback = self.history.fallback_after(&revision).filter(|_| result.most_revisions != 1);
        self.write(api, [revision]).await?;
        if result.failure.is_some() {
            return Ok(());
        }
        let (most, earlier) = (result.most_revisions, &self.history.revisions);
        let mut surplus = if most == 0 { 0 } else { (earlier.len() + 1).saturating_sub(most) };
        let (mut changed, mut dropped) = (Vec::new(), Vec::new());
        for old in earlier {
            let mut new = if old.is_pending() { abandoned(old) } else { old.clone() };
            if old.status() == DEPLOYED {
                new.note("status", SUPERSEDED);
            }
            // A revision that lists what is still to be deleted is the only record of that.
            new.set_swept(old.is_swept() || !lists_any(old, &result.remaining));
            // However many have failed since, the last good one stays to go back to.
            let is_surplus = surplus > 0 && Some(old.number()) != fallback;
            surplus -= usize::from(is_surplus);
            if is_surplus && new.is_swept() {
                dropped.push(old);
            } else if (new.status(), new.is_swept()) != (old.status(), old.is_swept()) {
                changed.push(new);
            }
        }
        self.write(api, changed).await?;
        self.delete(api, dropped).await
    }

    /// With the id and version by which `cpln helm` tells that a resource needs no write. It deletes whatever is
    /// listed, whoever owns it, so after a failure only what is ours stays listed.
    async fn as_stored(&self, api: Api<'_>, has_failed: bool) -> Result<Value> {
        let listed = self.revision.resources();
        let requests = listed.iter().map(|entry| Request::get(text(&entry["link"]).to_owned())).collect();
        let lives = api.send_all("read the release's resources", requests, |answer| Ok(answer.resource())).await?;
        let complete = |(listed, live): (&Value, Result<Option<Object>, Failure>)| {
            let mut listed = listed.as_object()?.clone();
            let Ok(live) = live else { return Some(listed) };
            // Only what was carried over from an earlier revision has an id by now.
            let is_carried = listed.contains_key("id");
            if has_failed || is_carried {
                let live = live.as_ref()?;
                let recorded = self.recorded_ids.get(text(&listed["link"]));
                let is_adopted = recorded.is_some_and(|id| live.get("id").is_some_and(|live_id| live_id == id));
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
    async fn end_uninstall(&self, api: Api<'_>, result: &ReleaseResult) -> Result<()> {
        if let Some(failure) = &result.failure {
            let failed = with_status(&self.revision, FAILED, &format!("Uninstall failed: {failure}"));
            return self.write(api, [failed]).await;
        }
        let (last, remaining) = (self.revision.number(), &result.remaining);
        let stays = |revision: &&Revision| {
            !remaining.is_empty() && (revision.number() == last || lists_any(revision, remaining))
        };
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
        self.delete(api, dropped).await
    }

    async fn write(&self, api: Api<'_>, revisions: impl IntoIterator<Item = Revision>) -> Result<()> {
        let put = |revision: Revision| Request::new(Method::Put, self.path_of(&revision), Some(revision.secret()));
        api.send_all(RECORDING, revisions.into_iter().map(put).collect(), without_echo).await?;
        Ok(())
    }

    async fn delete(&self, api: Api<'_>, revisions: Vec<&Revision>) -> Result<()> {
        let requests = revisions.iter().map(|revision| Request::new(Method::Delete, self.path_of(revision), None));
        let is_gone = |answer: Answer| if answer.is_not_found() { Ok(()) } else { answer.accepted().map(drop) };
        api.send_all("delete an old record", requests.collect(), is_gone).await?;
        Ok(())
    }

    fn path_of(&self, revision: &Revision) -> String {
        secret_id(&self.history.org, revision.secret_name()).map(|id| id.path()).unwrap_or_default()
    }
}

/// The command that began it is dead, or takes no lock and finds out from this that it must stop.
fn abandoned(pending: &Revision) -> Revision {
    with_status(pending, FAILED, "Interrupted")
}

fn with_status(revision: &Revision, status: &str, description: &str) -> Revision {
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
        let words = message.split(' ').map(|word| if word.len() > LONGEST_WORD { "(sensitive)" } else { word });
        words.collect::<Vec<_>>().join(" ")
    };
    answer.accepted().map(drop).map_err(|failure| failure.with_server_text(clean))
}
