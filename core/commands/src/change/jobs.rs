//! The jobs that run before a release changes: a chart's hooks, and then an environment's `before`.
//!
//! Until they have succeeded, only what is new is written, and of new workloads only those that a job needs.

use std::collections::{HashMap, HashSet};

use aileron_deploy::hooks;
use aileron_deploy::job::Execution;
use aileron_deploy::runner::{self, Job, Runner, RunnerError, spec};
use aileron_manifest::digest::digest;
use aileron_manifest::json::{list, text};
use aileron_manifest::order::links;
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::link::ResourceId;
use aileron_protocol::command::Intent;
use aileron_protocol::report::{Action, Notice};
use aileron_reconcile::reconcile::Goal;
use futures_util::TryFutureExt;
use serde_json::Value;

use super::entry::Entry;
use super::error::{Result, RunError};
use super::{Change, Run};
use crate::error::CommandError;

/// A job, with the manifest that it is made from and what it runs in.
struct Prepared<'c> {
    job: Job,
    model: &'c Resource,
    runner: Runner,
}

/// What a plan says of each resource.
struct Planned<'p> {
    entries: HashMap<&'p ResourceId, &'p Entry>,
    /// The links in the revision that is live.
    deployed: HashSet<&'p str>,
    has_history: bool,
}

impl<'p> Planned<'p> {
    fn new(change: &'p Change, plan: &'p [Entry]) -> Planned<'p> {
        let deployed = change.history.as_ref().map(|history| history.deployed_links()).unwrap_or_default();
        let has_history = change.history.as_ref().is_some_and(|history| history.last_row().is_some());
        Planned { entries: plan.iter().map(|entry| (&entry.id, entry)).collect(), deployed, has_history }
    }

    /// It does not exist, or only a deploy that failed has made it. Either way nothing relies on it yet.
    fn is_new(&self, id: &ResourceId) -> bool {
        let is_left_over = |entry: &Entry| entry.is_owned && self.has_history && !self.deployed.contains(&*id.path());
        self.entries.get(id).is_some_and(|entry| entry.action == Action::Create || is_left_over(entry))
    }

    fn is_updated_later(&self, id: &ResourceId) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.action == Action::Update) && !self.is_new(id)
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
        if !self.runs_jobs() || self.options.skips_jobs {
            return Ok(Vec::new());
        }
        // An environment may gain a chart long after its first deploy.
        let is_install =
            |hook: &Resource| planned.deployed.is_empty() || self.environment.is_some() && planned.is_new(&hook.id);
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
            let mut runner = Runner::new(&job, &model.fields, gvc.as_ref(), runner::OF_DEPLOY)?;
            if runner.lacks_volume_set {
                return Err(RunnerError::MountsVolumeSet(model.id.to_string()));
            }
            let is_changing = |secret: &&Resource| {
                planned.is_updated_later(&secret.id) && secret.fields.get("data").is_some_and(Value::is_object)
            };
            let changing: Vec<&Resource> =
                runner.secrets().iter().filter_map(|id| manifests.get(id).copied()).filter(is_changing).collect();
            let grants_later = |policy: &Resource| {
                let binds_it = || links(policy).into_iter().any(|link| Some(link.target) == runner.identity());
                policy.id.kind.name == "policy" && planned.is_updated_later(&policy.id) && binds_it()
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
            let mask = |text: &str| self.secrets.borrow().mask(text);
            self.host.tell(Notice::Info(format!("Running the job {}", mask(&job.title()))));
            let token = digest(&format!("job {number} {:?}", self.seed));
            let execution = Execution {
                api: self.api,
                runner,
                model: &model.fields,
                owner: change.owner.clone(),
                token,
                mask: &mask,
            };
            let result = execution.wait_for_earlier().and_then(|()| execution.run()).await;
            if !result.as_ref().is_err_and(|error| error.may_be_running()) {
                execution.clean_up().await;
            }
            result.map_err(|cause| RunError::Job { job: job.title(), cause })?;
        }
        // A job's leftovers are among the deletes, and it has just removed those itself.
        let touched: HashSet<&ResourceId> = jobs
            .iter()
            .flat_map(|job| job.runner.supports.iter().chain([&job.runner.workload]))
            .map(|own| &own.id)
            .collect();
        let rest: Vec<Entry> =
            plan.iter().filter(|entry| !planned.is_new(&entry.id) && !touched.contains(&entry.id)).cloned().collect();
        self.confirm_saved(&rest).await?;
        Ok(early)
    }

    /// Writes what is new and may be needed by a job, and waits for the workloads among that.
    async fn write_early(&self, change: &Change, planned: &Planned<'_>, jobs: &[Prepared<'_>]) -> Result<Vec<Entry>> {
        let before = change.prerequisites();
        let needs_update = |index: usize| {
            let mut ids = before[index].iter().map(|earlier| &change.resources[*earlier].id);
            ids.any(|id| planned.is_updated_later(id) && !id.kind.cascades)
        };
        let is_early = |(index, resource): &(usize, &Resource)| match resource.id.kind {
            _ if !planned.is_new(&resource.id) => false,
            kind if kind.has_deployments => is_service(resource, jobs, change) && !needs_update(*index),
            // These lead to workloads.
            kind => !kind.nests_by_name && !kind.held_by_target,
        };
        let early: Vec<(usize, &Resource)> = change.resources.iter().enumerate().filter(is_early).collect();
        let place: HashMap<usize, usize> =
            early.iter().enumerate().map(|(place, (index, _))| (*index, place)).collect();
        let among_early =
            |(index, _): &(usize, _)| before[*index].iter().filter_map(|earlier| place.get(earlier)).copied().collect();
        let order: Vec<Vec<usize>> = early.iter().map(among_early).collect();
        let tasks = early.iter().map(|(_, resource)| self.task(change, resource, Goal::Present, false)).collect();
        self.report(self.run_tasks("Preparing", tasks, &order, change).await, false);
        self.wait(change, false).await;
        match self.first_failure() {
            Some(failure) => Err(RunError::Unprepared(failure)),
            None => Ok(self.progress.borrow().entries.clone().unwrap_or_default()),
        }
    }
}

/// A database or the like. The app's own workloads must not start before its migration.
fn is_service(workload: &Resource, jobs: &[Prepared], change: &Change) -> bool {
    let containers = |resource: &Resource| list(&spec(&resource.fields)["containers"]).to_vec();
    let has_its_image = |prepared: &Prepared| {
        let images: Vec<Value> = containers(&prepared.runner.workload).iter().map(|own| own["image"].clone()).collect();
        prepared.job.has_command() && containers(workload).iter().any(|own| images.contains(&own["image"]))
    };
    if runner::is_cron(&workload.fields) || jobs.iter().any(has_its_image) {
        return false;
    }
    let ports: Vec<Value> = containers(workload).iter().flat_map(|own| list(&own["ports"]).to_vec()).collect();
    let host = format!("{}.{}.cpln.local", workload.id.name, workload.id.gvc.as_deref().unwrap_or_default());
    let names_it = |prepared: &Prepared| {
        let read = prepared.runner.secrets();
        let secrets =
            change.resources.iter().filter(|secret| read.contains(&secret.id)).chain(&prepared.runner.supports);
        secrets
            .chain([&prepared.runner.workload])
            .any(|own| Value::from(own.fields.clone()).to_string().contains(&host))
    };
    spec(&workload.fields)["type"] == "stateful"
        || !ports.is_empty() && ports.iter().all(|port| text(&port["protocol"]) == "tcp")
        || jobs.iter().any(names_it)
}

/// What was written before the jobs is found unchanged after them.
pub(super) fn with_earlier(mut entries: Vec<Entry>, earlier: Vec<Entry>) -> Vec<Entry> {
    let mut earlier: HashMap<ResourceId, Entry> = earlier.into_iter().map(|entry| (entry.id.clone(), entry)).collect();
    for entry in entries.iter_mut().filter(|entry| entry.action == Action::Unchanged) {
        if let Some(first) = earlier.remove(&entry.id) {
            *entry = Entry { readiness: None, ..first };
        }
    }
    entries
}
