//! Starting a job once, and following it to its end.

use std::pin::pin;

use aileron_manifest::health::is_suspended_in;
use aileron_manifest::json::{list, text};
use aileron_manifest::owner::Owner;
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::{ResourceId, is_addressable};
use aileron_protocol::api::{Method, Reply, Request};
use aileron_protocol::report::Notice;
use aileron_reconcile::reconcile::{Answer, Api, Failure, Goal, Task, Verdict, attempt};
use futures_util::future::{Either, select};
use serde_json::{Value, json};

use crate::logs::{OVERLAP_MS, Reader};
use crate::runner::{Runner, spec};

/// On a command, so that it can be found if its reply is lost. The value starts with the version of its format.
const MARK: &str = "aileron.cpln.io/job";
const POLL_MS: u64 = 1000;
/// For a runner to be written, to reach its location, or to be deleted.
const SETUP_MS: u64 = 5 * 60_000;
/// A request that got no reply may still be on its way for this long.
const LATE_REQUEST_MS: u64 = 35_000;
/// The platform's deadline is meant to end a job. This is for when it does not.
const OVERTIME_MS: u64 = 5 * 60_000;
/// Logs lag behind a job's end: they are whole once none has come for the first time, or at all for the second.
const QUIET_MS: u64 = 2000;
const SILENT_MS: u64 = 15_000;

/// Why a job did not succeed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum JobError {
    #[error("{0}")]
    Failed(String),
    #[error("cannot set up {0}: {1}")]
    Setup(String, Failure),
    #[error("the API refused to start it: {0}")]
    Refused(Failure),
    #[error("the request to start it got no clear answer ({0}), and no job has appeared; it was not sent again")]
    Unconfirmed(Failure),
    #[error("it may still be running, but cannot be followed: {0}")]
    Lost(Failure),
    #[error("the job of an earlier run is still under way in {0}; wait for it, or delete that workload to stop it")]
    Occupied(String),
    #[error("it is past its time, and the platform has not stopped it")]
    Overdue,
    #[error("it was left running at an interrupt")]
    Interrupted,
}

impl JobError {
    /// Deleting the runner could then stop a migration halfway.
    pub fn may_be_running(&self) -> bool {
        matches!(self, JobError::Unconfirmed(_) | JobError::Lost(_) | JobError::Overdue | JobError::Interrupted)
    }
}

/// How many jobs are under way in a runner.
#[allow(missing_docs)]
pub struct Running {
    pub own: usize,
    pub others: usize,
}

/// One run of a job.
pub struct Execution<'a> {
    /// Where.
    pub api: Api<'a>,
    /// What it runs in.
    pub runner: &'a Runner,
    /// The workload that the runner was made from.
    pub model: &'a Object,
    /// Whose the temporary resources are.
    pub owner: Option<Owner>,
    /// No other run has it.
    pub token: String,
    /// Takes the secrets out of a line.
    pub mask: &'a dyn Fn(&str) -> String,
}

impl Execution<'_> {
    /// Waits for the jobs that an earlier run has left in the runner, so that two migrations never overlap.
    pub async fn wait_for_earlier(&self, patience_ms: Option<u64>) -> Result<(), JobError> {
        let deadline = patience_ms.map_or(self.deadline(), |ms| self.api.host.now().saturating_add(ms));
        while has_running(self.api, self.id())
            .await
            .map_err(|failure| JobError::Setup(self.id().to_string(), failure))?
        {
            if self.api.host.now() > deadline || self.api.host.is_interrupted() {
                return Err(JobError::Occupied(self.id().to_string()));
            }
            let reason = "the job of an earlier run is still under way; deleting this workload stops it".to_owned();
            self.api.host.tell(Notice::Waiting((self.id().to_string(), reason)));
            self.api.host.pause(POLL_MS).await;
        }
        Ok(())
    }

    /// Writes the runner, starts the job, and tells of its output until it ends.
    pub async fn run(&self) -> Result<(), JobError> {
        self.unless_interrupted(async {
            for resource in self.runner.resources() {
                let written = self.reach(resource, Goal::Present).await;
                written.map_err(|failure| JobError::Setup(resource.id.to_string(), failure))?;
            }
            let location = self.location().await.map_err(|failure| JobError::Setup(self.id().to_string(), failure))?;
            let since = self.api.host.now().saturating_sub(OVERLAP_MS);
            let command = self.start(&location).await?;
            self.follow(&command, &location, since).await
        })
        .await
    }

    /// The jobs in the runner that have yet to end.
    pub async fn running(&self) -> Result<Running, Failure> {
        let commands = commands(self.api, self.id()).await?;
        let running = || commands.iter().filter(|command| !has_ended(command));
        let own = running().filter(|command| command["tags"][MARK] == self.mark()).count();
        Ok(Running { own, others: running().count() - own })
    }

    /// Deletes the temporary resources, and warns of any that stays.
    pub async fn clean_up(&self) {
        for resource in self.runner.resources().rev() {
            if let Err(failure) = self.reach(resource, Goal::Absent).await {
                let warning = format!("cannot delete the temporary {}: {failure}", resource.id);
                return self.api.host.tell(Notice::Warning((self.mask)(&warning)));
            }
        }
    }

    fn id(&self) -> &ResourceId {
        &self.runner.workload.id
    }

    fn mark(&self) -> String {
        format!("v1/{}", self.token)
    }

    fn deadline(&self) -> u64 {
        self.api.host.now().saturating_add(self.runner.timeout_ms + OVERTIME_MS)
    }

    async fn unless_interrupted(&self, work: impl Future<Output = Result<(), JobError>>) -> Result<(), JobError> {
        match select(pin!(self.api.host.after_interrupt(0)), pin!(work)).await {
            Either::Left(_) => Err(JobError::Interrupted),
            Either::Right((result, _)) => result,
        }
    }

    async fn reach(&self, resource: &Resource, goal: Goal) -> Result<(), Failure> {
        let mut task = Task { owner: self.owner.clone(), ..Task::new(resource.clone(), goal) };
        let deadline = self.api.host.now().saturating_add(SETUP_MS);
        loop {
            let outcome = Box::pin(attempt(&task, self.api)).await;
            match outcome.verdict {
                Verdict::Waiting { after_ms, .. } if self.api.host.now() < deadline => {
                    task.memory = outcome.memory;
                    self.api.host.pause(after_ms.into()).await;
                }
                Verdict::Waiting { reason, .. } | Verdict::Kept(reason) => return Err(Failure::Unreachable(reason)),
                Verdict::Failed(failure) => return Err(failure),
                _ => return Ok(()),
            }
        }
    }

    /// One location, once it has the runner's latest version. With none named, the job would run in all.
    async fn location(&self) -> Result<String, Failure> {
        let deadline = self.api.host.now().saturating_add(SETUP_MS);
        let live = self.api.get(self.id().path()).await?.ok_or(Failure::Vanished)?;
        loop {
            let deployments = self.api.list(format!("{}/deployment", self.id().path())).await?;
            let name = |deployment: &Value| text(&deployment["name"]).to_owned();
            let rank = |deployment: &&Value| {
                (is_suspended_in(self.id(), spec(self.model), &name(deployment)), name(deployment))
            };
            let reason = match deployments.iter().min_by_key(rank) {
                Some(chosen)
                    if chosen["status"]["lastProcessedVersion"].as_u64()
                        >= live.get("version").and_then(Value::as_u64) =>
                {
                    return Ok(name(chosen));
                }
                Some(_) => "its location has not picked it up yet",
                None => "it has no deployment yet; its GVC needs at least one location",
            };
            if self.api.host.now() > deadline {
                return Err(Failure::Unreachable(reason.to_owned()));
            }
            self.api.host.tell(Notice::Waiting((self.id().to_string(), reason.to_owned())));
            self.api.host.pause(POLL_MS / 2).await;
        }
    }

    /// The API takes no idempotency key, so the request is never repeated. If its reply is lost, its mark is looked for.
    async fn start(&self, location: &str) -> Result<String, JobError> {
        let mark = self.mark();
        let mut spec = json!({"location": location, "activeDeadlineSeconds": self.runner.timeout_ms / 1000});
        if !self.runner.overrides.is_empty() {
            spec["containerOverrides"] = self.runner.overrides.clone().into();
        }
        let body = json!({"type": "runCronWorkload", "tags": {MARK: mark}, "spec": spec});
        let request = Request::new(Method::Post, commands_path(self.id()), Some(body));
        let reply = self.api.host.send(Request { is_repeatable: false, ..request }).await;
        let doubt = match (Answer::of(&reply).and_then(Answer::accepted), &reply) {
            (Err(failure @ Failure::Refused { status: 400..500, .. }), _) => return Err(JobError::Refused(failure)),
            (Err(failure), _) => failure,
            (Ok(_), Reply::Answered(response)) => {
                match response.location.as_ref().and_then(|url| url.rsplit('/').next()) {
                    Some(id) if is_id(id) => return Ok(id.to_owned()),
                    _ => Failure::Garbled,
                }
            }
            (Ok(_), Reply::Unanswered(_)) => Failure::Garbled,
        };
        let deadline = self.api.host.now().saturating_add(LATE_REQUEST_MS);
        loop {
            let commands = commands(self.api, self.id()).await.map_err(JobError::Lost)?;
            let found =
                commands.iter().find(|command| command["tags"][MARK] == mark).map(|command| text(&command["id"]));
            if let Some(id) = found.filter(|id| is_id(id)) {
                return Ok(id.to_owned());
            }
            if self.api.host.now() > deadline {
                return Err(JobError::Unconfirmed(doubt));
            }
            self.api
                .host
                .tell(Notice::Waiting((self.id().to_string(), "looking whether the job has started".to_owned())));
            self.api.host.pause(POLL_MS).await;
        }
    }

    async fn follow(&self, id: &str, location: &str, since: u64) -> Result<(), JobError> {
        let (mut reader, deadline) = (Some(Reader::new(self.api, self.id(), Some(id), since)), self.deadline());
        let mut has_output = false;
        let command = loop {
            let command = self.command(id).await.map_err(JobError::Lost)?;
            has_output |= self.relay(&mut reader).await;
            if has_ended(&command) {
                break command;
            }
            if self.api.host.now() > deadline {
                return Err(JobError::Overdue);
            }
            self.api.host.pause(POLL_MS).await;
        };
        let mut heard_at = self.api.host.now();
        while reader.is_some() && self.api.host.now() < heard_at + if has_output { QUIET_MS } else { SILENT_MS } {
            self.api.host.pause(POLL_MS).await;
            if self.relay(&mut reader).await {
                (has_output, heard_at) = (true, self.api.host.now().min(deadline));
            }
        }
        if command["lifecycleStage"] == "completed" {
            return Ok(());
        }
        let reason = self.reason(id, location).await.filter(|reason| !reason.is_empty());
        let stage = text(&command["lifecycleStage"]);
        Err(JobError::Failed(reason.unwrap_or(format!("the platform says only that it is `{stage}`"))))
    }

    /// Gives whether there was any line. A job does not fail for want of its logs.
    async fn relay(&self, reader: &mut Option<Reader<'_>>) -> bool {
        let Some(open) = reader else { return false };
        match open.next().await {
            Ok(lines) if lines.is_empty() => false,
            Ok(lines) => {
                self.api.host.tell(Notice::Logs(lines.iter().map(|line| (self.mask)(line)).collect()));
                true
            }
            Err(failure) => {
                *reader = None;
                self.api.host.tell(Notice::Warning(format!("cannot read the job's output: {failure}")));
                false
            }
        }
    }

    async fn reason(&self, id: &str, location: &str) -> Option<String> {
        let deployments = self.api.list(format!("{}/deployment", self.id().path())).await.ok()?;
        let status = &deployments.iter().find(|deployment| deployment["name"] == location)?["status"];
        let execution =
            list(&status["jobExecutions"]).iter().find(|execution| text(&execution["name"]).contains(id))?;
        let messages = execution["containers"].as_object()?.values().map(|container| text(&container["message"]));
        Some(messages.filter(|message| !message.is_empty()).collect::<Vec<_>>().join(", "))
    }

    async fn command(&self, id: &str) -> Result<Value, Failure> {
        let answer = self.api.send(Request::get(format!("{}/{id}", commands_path(self.id())))).await?;
        answer.accepted()?.map(Value::from).ok_or(Failure::Garbled)
    }
}

/// Whether a job in this runner has yet to end.
pub async fn has_running(api: Api<'_>, runner: &ResourceId) -> Result<bool, Failure> {
    Ok(commands(api, runner).await?.iter().any(|command| !has_ended(command)))
}

/// None if there is no runner.
async fn commands(api: Api<'_>, runner: &ResourceId) -> Result<Vec<Value>, Failure> {
    let answer = api.send(Request::list(commands_path(runner))).await?;
    if answer.is_not_found() { Ok(Vec::new()) } else { answer.items() }
}

fn commands_path(runner: &ResourceId) -> String {
    format!("{}/-command", runner.path())
}

fn has_ended(command: &Value) -> bool {
    ["completed", "failed", "cancelled"].contains(&text(&command["lifecycleStage"]))
}

/// It goes into a URL.
fn is_id(text: &str) -> bool {
    is_addressable(text) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
