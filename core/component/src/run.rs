//! The `run` interface.

use std::cell::RefCell;

use aileron_engine::read::{Gaps, Source};
use aileron_engine::release::Earlier;
use aileron_engine::run::{
    Action, Command, Completion, Effect, Entry, Input, Intent, Job, Notice, Options, Outcome, Readiness, RenderRequest,
    Status, Step,
};

use crate::Component;
use crate::api::{lift_reply, lower_request};
use crate::bindings::exports::aileron::engine::run as wit;
use crate::generated::{lift_chart, lower_drawing};
use crate::manifests::{lift_all, lift_setting, lower_change, lower_id, lower_origin};

pub struct Running(RefCell<Job>);

impl wit::Guest for Component {
    type Job = Running;
}

impl wit::GuestJob for Running {
    fn start(command: wit::Command) -> Result<wit::Job, wit::Misuse> {
        let wit::Command { intent, release, org, gvc, options, holder, seed } = command;
        let (intent, gvc, options) = (lift_intent(intent)?, gvc.map(lift_setting), lift_options(options));
        Ok(wit::Job::new(Running(Job::new(Command { intent, release, org, gvc, options, holder, seed }).into())))
    }

    fn step(
        &self,
        now: u64,
        completions: Vec<(u32, wit::Completion)>,
        is_interrupted: bool,
    ) -> Result<wit::Step, wit::Misuse> {
        let completions = completions.into_iter().map(|(id, it)| Ok((id, lift_completion(it)?)));
        let completions = completions.collect::<Result<_, wit::Misuse>>()?;
        let Step { effects, cancelled, notices, wake_at, outcome } =
            self.0.borrow_mut().step(now, completions, is_interrupted);
        Ok(wit::Step {
            effects: effects.into_iter().map(|(id, effect)| (id, lower_effect(effect))).collect(),
            cancelled,
            notices: notices.into_iter().map(lower_notice).collect(),
            wake_at,
            outcome: outcome.map(lower_outcome),
        })
    }
}

fn lift_intent(intent: wit::Intent) -> Result<Intent, wit::Misuse> {
    Ok(match intent {
        wit::Intent::Apply(input) => Intent::Apply(lift_input(input)?),
        wit::Intent::Delete(input) => Intent::Delete(lift_input(input)?),
        wit::Intent::Deploy(wit::Deployment { install, upgrade, reuses_values }) => {
            Intent::Deploy { install, upgrade, reuses_values }
        }
        wit::Intent::Rollback(number) => Intent::Rollback(number),
        wit::Intent::Uninstall => Intent::Uninstall,
    })
}

fn lift_input(wit::Input { resources, gaps, charts, is_one_chart, sensitive }: wit::Input) -> Result<Input, String> {
    let gaps = Gaps { empty_files: gaps.empty_files, skipped_secrets: gaps.skipped_secrets };
    let charts = charts.into_iter().map(lift_chart).collect();
    Ok(Input { resources: lift_all(resources)?, gaps, charts, is_one_chart, sensitive })
}

fn lift_options(options: wit::Options) -> Options {
    Options {
        preview: options.preview,
        take_over: options.take_over,
        wait: options.wait,
        prune: options.prune,
        deletes_data: options.deletes_data,
        regenerates: options.regenerates,
        lists_unmanaged: options.lists_unmanaged,
        description: options.description,
        most_revisions: options.most_revisions as usize,
        concurrency: options.concurrency as usize,
        timeout_ms: options.timeout_ms,
    }
}

fn lift_completion(completion: wit::Completion) -> Result<Completion, wit::Misuse> {
    Ok(match completion {
        wit::Completion::Reply(reply) => Completion::Reply(lift_reply(reply)),
        wit::Completion::Stored(place) => Completion::Stored(place),
        wit::Completion::Rendered(chart) => Completion::Rendered(Box::new(lift_chart(chart))),
        wit::Completion::Admitted(resources) => Completion::Admitted(lift_all(resources)?),
        wit::Completion::Failed(cause) => Completion::Failed(cause),
    })
}

fn lower_effect(effect: Effect) -> wit::Effect {
    wit::Effect::Local(match effect {
        Effect::Send(request) => return wit::Effect::Send(lower_request(request)),
        Effect::PrepareOutput => wit::Chore::PrepareOutput,
        Effect::StoreOutput(id, value) => wit::Chore::StoreOutput((lower_id(id), value.to_string())),
        Effect::Render(request) => {
            let RenderRequest { chart, gvc, earlier, is_trial, seed, pins, is_decoy } = *request;
            let Earlier { values, files, assignments, texts } = earlier;
            let (earlier, drawing) =
                (wit::Earlier { values, files, assignments, texts }, lower_drawing(pins, is_decoy));
            wit::Chore::Render(wit::RenderRequest { chart: chart as u32, gvc, earlier, is_trial, seed, drawing })
        }
        Effect::Admit(file) => wit::Chore::Admit(file.map(|Source { name, bytes }| wit::Source { name, bytes })),
    })
}

fn lower_notice(notice: Notice) -> wit::Notice {
    match notice {
        Notice::Stage(activity, count) => wit::Notice::Stage((activity.to_owned(), count as u32)),
        Notice::Waiting(title, reason) => wit::Notice::Waiting((title, reason)),
        Notice::Finished(title) => wit::Notice::Finished(title),
        Notice::Plan(entries) => wit::Notice::Plan(entries.into_iter().map(lower_entry).collect()),
        Notice::Warning(text) => wit::Notice::Warning(text),
    }
}

fn lower_outcome(Outcome { entries, is_plan, error, status, revision, notes }: Outcome) -> wit::Outcome {
    let status = match status {
        Status::Succeeded => wit::Status::Succeeded,
        Status::Failed => wit::Status::Failed,
        Status::CouldNotRun => wit::Status::CouldNotRun,
        Status::Refused => wit::Status::Refused,
    };
    let entries = entries.map(|entries| entries.into_iter().map(lower_entry).collect());
    wit::Outcome { entries, is_plan, error, status, revision, notes }
}

fn lower_entry(entry: Entry) -> wit::Entry {
    let action = match entry.action {
        Action::Create => wit::Action::Create,
        Action::Update => wit::Action::Update,
        Action::Delete => wit::Action::Delete,
        Action::Unchanged => wit::Action::Unchanged,
        Action::Absent => wit::Action::Absent,
        Action::Kept => wit::Action::Kept,
        Action::Unmanaged => wit::Action::Unmanaged,
        Action::Failed => wit::Action::Failed,
        Action::Skipped => wit::Action::Skipped,
    };
    let readiness = entry.readiness.map(|readiness| match readiness {
        Readiness::Ready => wit::Readiness::Ready,
        Readiness::Suspended => wit::Readiness::Suspended,
        Readiness::NotReady => wit::Readiness::NotReady,
    });
    let (id, origin) = (lower_id(entry.id), lower_origin(entry.origin));
    let changes = entry.changes.into_iter().map(lower_change).collect();
    wit::Entry { id, origin, action, changes, message: entry.message, warnings: entry.warnings, readiness }
}
