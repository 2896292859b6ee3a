//! Going back to the last good revision when an environment's rollout fails.

use std::collections::HashMap;

use aileron_protocol::command::Options;
use aileron_protocol::report::{Action, Notice};

use super::Run;
use super::error::{Result, RunError};
use super::lock::Lock;
use super::start::restoring;
use crate::input::{Input, Need, Read};
use crate::lookups::Lookups;

impl Run<'_> {
    /// Under the same lock, so that no other deploy gets in between. The error says how it went.
    pub(super) async fn roll_back(&self, lock: &Lock<'_>) -> Result<()> {
        if self.host.is_interrupted() {
            return Err(RunError::Recovery(
                "was not rolled back, since it was interrupted; deploy again, or run `aileron rollback`".to_owned(),
            ));
        }
        let history = self.history().await?;
        let Some(number) = history.as_ref().and_then(|history| history.deployed_number()) else {
            return Err(RunError::Recovery("there is no earlier revision to go back to".to_owned()));
        };
        let cause = self.secrets.borrow().mask(&self.first_failure().unwrap_or_default());
        self.host.tell(Notice::Info(format!("Rolling back to revision {number}, since {cause}")));
        // A volume set that the failed revision made stays, whatever the flags say.
        let Options { most_revisions, concurrency, timeout_ms, waits_on_progress, .. } = self.options;
        let options = Options {
            wait: true,
            prune: true,
            most_revisions,
            concurrency,
            timeout_ms,
            waits_on_progress,
            ..Options::default()
        };
        let mut task = restoring(&self.org, self.release.as_deref().unwrap_or_default(), number, options);
        let mut input = Input::unrendered(self.host, std::mem::take(&mut task.input), Need::OrgAndGvc)?;
        input.is_warned = true;
        let entries = self.progress.borrow().entries.clone().unwrap_or_default();
        let created =
            entries.into_iter().filter(|entry| entry.action == Action::Create).map(|entry| entry.id).collect();
        let rollback = Run {
            secrets: self.secrets.clone(),
            recovery: Some(created),
            ..Run::new(&input, Read::default(), task, None, Lookups::new(self.api))
        };
        let result =
            async { rollback.execute(&rollback.change(&mut input, history).await?, Vec::new(), Some(lock)).await };
        let failure = result.await.err().map(|error| error.to_string()).or_else(|| rollback.first_failure());
        self.secrets.swap(&rollback.secrets);
        let undone = rollback.progress.into_inner().entries.unwrap_or_default();
        let undone: HashMap<_, _> = undone.iter().map(|entry| (&entry.id, entry)).collect();
        let mut progress = self.progress.borrow_mut();
        progress.revision = None;
        for entry in progress.entries.iter_mut().flatten() {
            match undone.get(&entry.id).map(|undone| (undone.action, &undone.message)) {
                Some((Action::Update, _)) => entry.warnings.push("going back has restored it".to_owned()),
                Some((Action::Delete, _)) => entry.warnings.push("going back has deleted it again".to_owned()),
                Some((Action::Kept, Some(reason))) => {
                    entry.warnings.push(format!("going back has left it as it is: {reason}"))
                }
                _ => {}
            }
        }
        Err(RunError::Recovery(match failure {
            None => format!("the environment is back on revision {number}"),
            Some(failure) => format!("so did going back to revision {number}: {failure}"),
        }))
    }
}
