//! The jobs that run before a release changes: a chart's hooks, and then an environment's `before`.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use aileron_deploy::hooks;
use aileron_deploy::job::Execution;
use aileron_deploy::runner::{Job, Runner, RunnerError};
use aileron_manifest::digest::digest;
use aileron_manifest::order::links;
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::link::ResourceId;
use aileron_protocol::command::Intent;
use aileron_protocol::report::{Action, Notice};
use serde_json::Value;

use super::entry::Entry;
use super::error::{Result, RunError};
use super::{Change, Run};
use crate::error::CommandError;
use crate::input::Rendering;

/// A job, with the manifest that it is made from and what it runs in.
pub(super) struct Prepared<'c> {
    pub job: Job,
    model: &'c Resource,
    pub runner: Runner,
}

/// What a plan says of each resource.
pub(super) struct Planned<'p> {
    entries: HashMap<&'p ResourceId, &'p Entry>,
    /// The links in the revision that is live.
    deployed: HashSet<&'p str>,
}

impl<'p> Planned<'p> {
    fn new(change: &'p Change, plan: &'p [Entry]) -> Planned<'p> {
        let deployed = change.history.as_ref().map(|history| history.deployed_links()).unwrap_or_default();
        Planned { entries: plan.iter().map(|entry| (&entry.id, entry)).collect(), deployed }
    }

    pub fn action(&self, id: &ResourceId) -> Option<Action> {
        self.entries.get(id).map(|entry| entry.action)
    }

    pub fn is_updated(&self, id: &ResourceId) -> bool {
        self.action(id) == Some(Action::Update)
    }

    /// It does not exist, or it is ours from a deploy that failed.
    pub fn is_undeployed(&self, id: &ResourceId) -> bool {
        let is_left_over = |entry: &Entry| entry.is_owned && !self.deployed.contains(&*id.path());
        self.entries.get(id).is_some_and(|entry| entry.action == Action::Create || is_left_over(entry))
    }
}

impl Run<'_> {
    fn runs_jobs(&self) -> bool {
        self.environment.is_some() || matches!(self.intent, Intent::Deploy(_))
    }

    pub(super) fn warn_of_hooks(&self, change: &Change) {
        let hooks = hooks::not_run(&change.resources, self.runs_jobs());
        if !hooks.is_empty() && (self.runs_jobs() || self.intent == Intent::Apply) {
            let which = if self.runs_jobs() {
                "only a cron workload's `pre-install` and `pre-upgrade` hooks are run"
            } else {
                "only `release` and `deploy` run Helm's hooks"
            };
            self.host.tell(Notice::Warning(format!(
                "{which}; these are written like any other workload: {}",
                first_few(&hooks)
            )));
        }
    }

    /// In words, for a plan. It fails for one that could not run.
    pub(super) fn describe_jobs(&self, change: &Change, plan: &[Entry]) -> Result<Vec<String>> {
        let jobs = self.prepare_jobs(change, &Planned::new(change, plan)).map_err(CommandError::from)?;
        for Prepared { model, runner, .. } in &jobs {
            let is_listed = |callee: &Resource, id: &ResourceId| {
                links(callee).iter().any(|link| link.key == "inboundAllowWorkload" && link.target == *id)
            };
            for callee in change
                .resources
                .iter()
                .filter(|callee| is_listed(callee, &model.id) && !is_listed(callee, &runner.workload.id))
            {
                let (callee, model, link) = (&callee.id, &model.id.name, runner.workload.id.path());
                self.host.tell(Notice::Warning(format!(
                    "{callee} lets in {model} by name, and so not its job; add {link} to its `inboundAllowWorkload`"
                )));
            }
        }
        Ok(jobs.iter().map(|prepared| self.secrets.borrow().mask(&prepared.job.title())).collect())
    }

    fn prepare_jobs<'c>(&self, change: &'c Change, planned: &Planned) -> Result<Vec<Prepared<'c>>, RunnerError> {
        // Nothing is written until the jobs have succeeded, so with nothing left to write they have run before.
        if !self.runs_jobs() || self.options.skips_jobs || !planned.entries.values().any(|entry| entry.is_write()) {
            return Ok(Vec::new());
        }
        // An environment may gain a chart long after its first deploy.
        let charts = LazyCell::new(|| Vec::from_iter(self.charts.iter().filter_map(Rendering::read)));
        let is_install = |hook: &Resource| {
            let mut own = charts.iter().filter(|chart| chart.resources.iter().any(|own| own.id == hook.id));
            let is_deployed = |own: &Resource| planned.deployed.contains(&*own.id.path());
            planned.deployed.is_empty() || own.any(|chart| !chart.resources.iter().any(is_deployed))
        };
        let before = self.environment.as_ref().and_then(|environment| environment.before.clone());
        let manifests: HashMap<&ResourceId, &Resource> = change.resources.iter().map(|own| (&own.id, own)).collect();
        let mut all = Vec::new();
        for job in hooks::jobs(&change.resources, is_install).into_iter().chain(before) {
            let model =
                *manifests.get(&job.workload).ok_or_else(|| RunnerError::NoWorkload(job.workload.to_string()))?;
            let gvc = model
                .id
                .parent()
                .and_then(|gvc| manifests.get(&gvc).map(|own| own.fields.clone()).or_else(|| self.lookups.live(&gvc)));
            let mut runner = Runner::of_deploy(&job, &model.fields, gvc.as_ref())?;
            let is_changing = |secret: &&Resource| {
                planned.is_updated(&secret.id) && secret.fields.get("data").is_some_and(Value::is_object)
            };
            let changing: Vec<&Resource> =
                runner.secrets().iter().filter_map(|id| manifests.get(id).copied()).filter(is_changing).collect();
            let grants_later = |policy: &Resource| {
                let binds_it = || links(policy).into_iter().any(|link| Some(link.target) == runner.identity());
                policy.id.kind.name == "policy" && planned.is_updated(&policy.id) && binds_it()
            };
            if !changing.is_empty() || change.resources.iter().any(grants_later) {
                runner.isolate(&changing);
            }
            all.push(Prepared { job, model, runner });
        }
        Ok(all)
    }

    /// Gives the entries of what it had to write first.
    pub(super) async fn run_jobs(&self, change: &Change, plan: &[Entry]) -> Result<Vec<Entry>> {
        let planned = Planned::new(change, plan);
        let jobs = self.prepare_jobs(change, &planned).map_err(CommandError::from)?;
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let early = self.write_early(change, &planned, &jobs).await?;
        for (number, Prepared { job, model, runner }) in jobs.iter().enumerate() {
            self.add_secrets_of(&runner.workload.id, &runner.workload.fields).await;
            let mask = |text: &str| self.secrets.borrow().mask(text);
            let token = digest(&format!("job {number} {:?}", self.seed));
            let execution = Execution {
                api: self.api,
                runner,
                model: &model.fields,
                owner: change.owner.clone(),
                token,
                mask: &mask,
            };
            let patience = (!self.options.waits_on_progress).then_some(self.options.timeout_ms);
            execution.wait_for_earlier(patience).await.map_err(|cause| RunError::Unprepared(cause.to_string()))?;
            self.host.tell(Notice::Info(format!("Running the job {}", mask(&job.title()))));
            let result = execution.run().await;
            if !result.as_ref().is_err_and(|error| error.may_be_running()) {
                execution.clean_up().await;
            }
            result.map_err(|cause| RunError::Job { job: job.title(), cause })?;
        }
        // A job's leftovers are among the deletes, and it has just removed those itself.
        let temporary = jobs.iter().flat_map(|job| job.runner.resources());
        let own_work = temporary.map(|own| &own.id).chain(early.iter().map(|entry| &entry.id)).collect();
        self.confirm_saved(change, plan, &own_work).await?;
        Ok(early)
    }
}
