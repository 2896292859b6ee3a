//! Changing a release: plan, record, apply, wait, prune, and record again.

use std::process::ExitCode;

use aileron_runtime::wit::{self, Goal, Milestone};
use aileron_runtime::{Conversation, Runner};

use super::Org;
use crate::args::{Change, Format, Writing};
use crate::error::Error;
use crate::report::{self, Action, Entry, Tense};
use crate::{stages, terminal, vault};

/// One draft, and the means to carry it out.
struct Work<'a> {
    draft: wit::Draft,
    conversation: Conversation<'a>,
    runner: Runner<'a>,
    writing: &'a Writing,
}

pub async fn carry_out(
    org: &Org,
    ledger: &String,
    intent: wit::Intent,
    resources: Vec<wit::Resource>,
    change: &Change,
    writing: &Writing,
) -> Result<ExitCode, Error> {
    let (include_data, description) = (change.prune_volume_sets, writing.description.clone());
    let proposal = wit::Proposal { intent, resources, include_data, description, now: now() };
    let (conversation, vault) = (org.conversation(), vault::Folder(writing.outputs.clone()));
    let draft = conversation.propose(ledger, &proposal).await?;
    let work = Work { draft, conversation, runner: stages::runner(org.engine, &org.client, &vault, org.pace), writing };
    if work.draft.follows_pending {
        terminal::warning("the last revision was never finished; if its command is still running, this one stops it");
    }

    let mut entries = work.apply(true).await?;
    entries.extend(stages::prune(&work.runner, &work.draft.leftovers, &work.settings(true)).await?);
    let is_feasible = entries.iter().all(Entry::succeeded);
    if change.dry_run || !is_feasible || change.output == Format::Text {
        report::print(&entries, change.output, Tense::Planned)?;
    }
    if !is_feasible {
        terminal::error("the plan has failures, so nothing was changed");
        return Ok(ExitCode::FAILURE);
    }
    if change.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    let mut recorded = Ok(None);
    if !work.draft.is_redundant || entries.iter().any(|entry| entry.action.is_change()) {
        work.conversation.commit(&work.draft, &Milestone::Begin).await?;
        entries = work.apply(false).await?;
        recorded = work.finish(&mut entries).await.map(Some);
    } else {
        work.wait(&mut entries).await?;
    }
    if change.output == Format::Text {
        entries.iter_mut().for_each(Entry::forget_changes);
    }
    report::print(&entries, change.output, Tense::Done)?;
    let succeeded = entries.iter().all(Entry::succeeded);
    Ok(conclude(&change.name, &proposal.intent, recorded, succeeded))
}

impl Work<'_> {
    fn settings(&self, preview: bool) -> wit::Settings {
        wit::Settings {
            goal: Goal::Present,
            preview,
            owner: Some(self.draft.owner.clone()),
            take_over: self.writing.take_over,
        }
    }

    async fn apply(&self, preview: bool) -> Result<Vec<Entry>, Error> {
        Ok(stages::run(&self.runner, &self.draft.resources, &self.settings(preview))
            .await?
            .into_iter()
            .map(Entry::from)
            .collect())
    }

    async fn wait(&self, entries: &mut [Entry]) -> Result<(), Error> {
        let awaited = if self.writing.wait { &self.draft.resources[..] } else { &[] };
        stages::wait(&self.runner, awaited, &self.settings(false), entries).await
    }

    /// What left the release may be all that still works if its successor failed, so pruning comes last.
    async fn finish(&self, entries: &mut Vec<Entry>) -> Result<u32, Error> {
        self.wait(entries).await?;
        let mut remaining = Vec::new();
        if entries.iter().all(Entry::succeeded) {
            self.conversation.commit(&self.draft, &Milestone::Confirm).await?;
            let pruned = stages::prune(&self.runner, &self.draft.leftovers, &self.settings(false)).await?;
            // With anything held, what was kept may only have been kept for its sake, as a GVC is.
            let is_any_held = self.draft.leftovers.iter().any(|leftover| leftover.held.is_some());
            remaining
                .extend(pruned.iter().filter(|it| is_any_held && it.action == Action::Kept).map(|it| it.link.clone()));
            entries.extend(pruned);
        }
        let failure = entries.iter().find(|entry| !entry.succeeded()).map(Entry::complaint);
        let reckoning = wit::Reckoning { failure, remaining, most_revisions: self.writing.history_max, now: now() };
        Ok(self.conversation.commit(&self.draft, &Milestone::End(reckoning)).await?)
    }
}

fn conclude(name: &str, intent: &wit::Intent, recorded: Result<Option<u32>, Error>, succeeded: bool) -> ExitCode {
    match (&recorded, intent) {
        (Err(error), _) => terminal::error(error),
        _ if !succeeded => {
            terminal::error(format_args!("release {name} is not done; running the command again carries on"))
        }
        (Ok(None), _) => terminal::say(format_args!("Release {name} is up to date.")),
        (_, wit::Intent::Uninstall) => terminal::say(format_args!("Release {name} is uninstalled.")),
        (Ok(Some(number)), _) => {
            terminal::say(format_args!("Release {name} is deployed, as revision {number}."));
            let notes = if let wit::Intent::Deploy(charted) = intent { charted.notes.trim() } else { "" };
            notes.lines().for_each(|line| terminal::say(terminal::printable(line)));
        }
    }
    if succeeded && recorded.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn now() -> u64 {
    aileron_template::now() / 1_000_000
}
