//! Has the engine run `plan`, `apply`, `delete` or a release command, and does for it what needs files or a terminal.

use std::path::PathBuf;
use std::process::ExitCode;

use aileron_client::{Client, Settings};
use aileron_runtime::wit::run::{Chore, Command, Completion, Intent, Notice, Options, Outcome, Status};
use aileron_runtime::{Host, stop_signal, wit};
use tokio::sync::watch;

use crate::args::{Format, Pace, Rules};
use crate::commands::lint;
use crate::error::{COULD_NOT_RUN, Error};
use crate::progress::Progress;
use crate::report::{self, Tense};
use crate::session::{self, Session};
use crate::{terminal, vault};

/// A command, and what the engine may ask for while it runs.
pub struct Job {
    pub intent: Intent,
    pub release: Option<String>,
    pub options: Options,
    pub pace: Pace,
    pub settings: Settings,
    /// The input, and the rules that it must pass.
    pub input: Option<(Session, Rules)>,
    pub outputs: PathBuf,
    pub format: Format,
}

struct Console {
    input: Option<(Session, Rules)>,
    is_release_command: bool,
    vault: vault::Folder,
    format: Format,
    progress: Progress,
    /// Why the last chore on the input failed, unless lint has said it. The engine tries renderings that may fail.
    error: Option<Error>,
}

impl Job {
    /// From here on, an interrupt ends the work under way, and not the process.
    pub async fn run(self) -> Result<Outcome, Error> {
        let Job { intent, release, options, pace, settings, input, outputs, format } = self;
        let client = Client::new(settings.connection()?)?;
        let timeout_ms = pace.timeout.as_millis().try_into().unwrap_or(u64::MAX);
        let is_release_command = !matches!(intent, Intent::Apply(_) | Intent::Delete(_));
        let command = Command {
            intent,
            release,
            org: settings.org.as_ref().map(|org| org.value.clone()),
            gvc: session::lower(&settings.gvc),
            options: Options { concurrency: pace.concurrency.into(), timeout_ms, ..options },
            holder: holder(),
            seed: aileron_template::new_seed()?,
        };
        let (vault, progress) = (vault::Folder(outputs), Progress::default());
        let mut console = Console { input, is_release_command, vault, format, progress, error: None };
        let outcome = aileron_runtime::run(session::engine()?, &client, command, &mut console, interruptions()).await?;
        match console.error.filter(|_| outcome.status == Status::Refused) {
            Some(error) => Err(error),
            None => Ok(outcome),
        }
    }
}

/// Tells of the outcome's error, if it has one.
pub fn conclude(outcome: &Outcome) -> ExitCode {
    outcome.error.iter().filter(|_| outcome.status != Status::Refused).for_each(terminal::error);
    match outcome.status {
        Status::Succeeded => ExitCode::SUCCESS,
        Status::Failed | Status::Refused => ExitCode::FAILURE,
        Status::CouldNotRun => ExitCode::from(COULD_NOT_RUN),
    }
}

impl Host for Console {
    fn show(&mut self, notice: Notice) {
        match notice {
            Notice::Stage((activity, total)) => self.progress.begin(activity, total),
            Notice::Waiting((title, reason)) => self.progress.waiting(&title, &reason),
            Notice::Finished(title) => self.progress.finished(&title),
            Notice::Warning(text) => self.progress.aside(|| terminal::warning(text)),
            // If standard output is broken, printing the result tells of it.
            Notice::Plan(entries) if self.format == Format::Text => {
                self.progress.aside(|| _ = report::print(&report::entries(entries), Format::Text, Tense::Planned));
            }
            Notice::Plan(_) => {}
        }
    }

    fn perform(&mut self, chore: Chore) -> Completion {
        let stored = match chore {
            Chore::PrepareOutput => self.vault.prepare().map(|()| String::new()),
            Chore::StoreOutput((id, value)) => self.vault.store(&id, &value),
            Chore::Render(request) => {
                return self.with_input(|session, _| Ok(Some(Completion::Rendered(session.render(request)?))));
            }
            Chore::Admit(file) => {
                let is_release_command = self.is_release_command;
                return self.with_input(|session, rules| admit(session, rules, file, is_release_command));
            }
        };
        stored.map_or_else(|error| Completion::Failed(error.to_string()), Completion::Stored)
    }
}

impl Console {
    fn with_input(
        &mut self,
        work: impl FnOnce(&mut Session, &Rules) -> Result<Option<Completion>, Error>,
    ) -> Completion {
        let result = self.input.as_mut().map_or(Err(Error::NoResources), |(session, rules)| work(session, rules));
        let completion;
        (completion, self.error) = result.map_or_else(|error| (None, Some(error)), |completion| (completion, None));
        completion.unwrap_or(Completion::Failed(String::new()))
    }
}

/// The resources as the plugins leave them, unless lint or a policy objects.
fn admit(
    session: &mut Session,
    rules: &Rules,
    file: Option<wit::Source>,
    is_release_command: bool,
) -> Result<Option<Completion>, Error> {
    if let Some((source, only)) = file.zip(session.files.manifests.first_mut()) {
        only.source = source;
        session.policies.forget_answers();
    }
    let reading = session.read(false)?;
    // It may be a Secret that has lost its label, whose resource would be pruned.
    if is_release_command && reading.problems.iter().any(|problem| problem.severity == wit::Severity::Skipped) {
        return Err(Error::ForeignInRelease);
    }
    Ok(lint::passes(session, rules)?.then_some(Completion::Admitted(reading.resources)))
}

/// Who is running this, for whoever finds its lock.
fn holder() -> String {
    let user = std::env::var("USER").or_else(|_| std::env::var("USERNAME")).unwrap_or_else(|_| "aileron".to_owned());
    format!("{user}@{} (process {})", hostname::get().unwrap_or_default().display(), std::process::id())
}

/// The first signal lets requests under way finish, and the summary print. The second does not wait.
fn interruptions() -> watch::Receiver<bool> {
    let (sender, receiver) = watch::channel(false);
    tokio::spawn(async move {
        stop_signal().await;
        terminal::say("Stopping once the requests under way are done. Interrupt again to stop now.");
        sender.send_replace(true);
        stop_signal().await;
        std::process::exit(1);
    });
    receiver
}
