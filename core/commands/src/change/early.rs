//! What is written before a release's jobs: only what is new, and of workloads only those that a job may need.

use std::collections::HashMap;

use aileron_deploy::runner::{self, spec};
use aileron_manifest::health::{Health, health};
use aileron_manifest::json::{list, text};
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::{BatchError, Failure, Goal};
use serde_json::Value;

use super::entry::Entry;
use super::error::{Result, RunError};
use super::jobs::{Planned, Prepared};
use super::{Change, Run};

impl Run<'_> {
    /// Waits for the workloads among it too.
    pub(super) async fn write_early(
        &self,
        change: &Change,
        planned: &Planned<'_>,
        jobs: &[Prepared<'_>],
    ) -> Result<Vec<Entry>> {
        let (before, mut early) = (change.prerequisites(), Vec::new());
        let is_updated = |need: usize| {
            let id = &change.resources[need].id;
            planned.is_updated(id) && !id.kind.cascades
        };
        let mut updated_needs = before.search();
        for (index, resource) in change.resources.iter().enumerate() {
            let id = &resource.id;
            let is_early = if id.kind.has_deployments {
                planned.is_undeployed(id)
                    && is_service(resource, jobs, change)
                    && updated_needs.find(index, is_updated).is_none()
                    && (!planned.is_updated(id) || self.is_down(id).await?)
            } else {
                // Domains and IP sets lead to workloads.
                planned.action(id) == Some(Action::Create) && !id.kind.nests_by_name && !id.kind.held_by_target
            };
            early.extend(is_early.then_some(index));
        }
        let tasks = early.iter().map(|index| self.task(change, &change.resources[*index], Goal::Present, false));
        self.report(self.run_tasks("Preparing", tasks.collect(), &before.among(&early), change).await, false);
        self.wait(change, false).await;
        match self.first_failure() {
            Some(failure) => Err(RunError::Unprepared(failure)),
            None => Ok(self.progress.borrow().entries.clone().unwrap_or_default()),
        }
    }

    /// A database that a failed deploy has left down everywhere must be mended before any job can succeed.
    async fn is_down(&self, id: &ResourceId) -> Result<bool> {
        let failed = |failure: Failure| BatchError { doing: format!("read {id}"), failure };
        let (live, deployments) = self.read(id).await.map_err(failed)?;
        let serves = |deployment: &Value| deployment["status"]["ready"] == true;
        Ok(health(id, &live, &deployments) != Health::Ready && !deployments.iter().any(serves))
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
        let secrets = change.resources.iter().filter(|secret| read.contains(&secret.id));
        secrets
            .chain(prepared.runner.resources())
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
