//! The commands sent to workloads, and the jobs that they start.

mod commands;
mod job;
mod overrides;

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use serde_json::Value;

use self::job::{Ending, Job};
use super::Api;
use crate::address::Address;
use crate::json::{items, set, text};
use crate::stamp;

#[derive(Default)]
pub(super) struct Jobs {
    /// Every job ever started, in order. The other fields refer to a job by its index here.
    all: Vec<Job>,
    /// The commands of each workload that exists.
    commands: HashMap<Address, Vec<Command>>,
    endings: BTreeSet<(Instant, usize)>,
}

struct Command {
    object: Value,
    job: Option<usize>,
}

impl Jobs {
    pub(super) fn next_ending(&self) -> Option<Instant> {
        self.endings.first().map(|(due, _)| *due)
    }

    /// Adds the jobs that ran in a deployment's location to its `jobExecutions`.
    pub(super) fn add_executions(&self, workload: &Address, deployment: &mut Value) {
        let location = text(&deployment["name"]);
        let jobs = self.commands_of(workload).iter().filter_map(|command| self.all.get(command.job?));
        let started: Vec<Value> = jobs.filter(|job| job.location == location).map(Job::execution).collect();
        if let Some(status) = deployment.get_mut("status").filter(|_| !started.is_empty()) {
            let executions: Value = items(&status["jobExecutions"]).iter().cloned().chain(started).collect();
            set(status, "jobExecutions", executions);
        }
    }

    fn commands_of(&self, workload: &Address) -> &[Command] {
        self.commands.get(workload).map_or(&[], Vec::as_slice)
    }
}

impl Api {
    pub(crate) fn job_records(&self) -> Vec<Value> {
        self.jobs.all.iter().map(Job::record).collect()
    }

    pub(super) fn end_due_jobs(&mut self) {
        while self.jobs.next_ending().is_some_and(|due| due <= self.now)
            && let Some((_, index)) = self.jobs.endings.pop_first()
        {
            self.end_job(index);
        }
    }

    pub(super) fn stop_all_jobs(&mut self, workload: &Address) {
        self.stop_jobs(workload, |_| true);
    }

    pub(super) fn remove_commands(&mut self, workload: &Address) {
        self.stop_all_jobs(workload);
        self.jobs.commands.remove(workload);
    }

    /// Returns the job's index.
    fn start_job(&mut self, job: Job, duration: Option<Duration>) -> usize {
        let index = self.jobs.all.len();
        // A duration too long for the clock never ends.
        if let Some(due) = duration.and_then(|duration| self.now.checked_add(duration)) {
            self.jobs.endings.insert((due, index));
        }
        for (stream, line) in job.opening_lines() {
            self.log(&stream, &line);
        }
        self.changed_workloads.push(job.address.clone());
        self.jobs.all.push(job);
        index
    }

    fn stop_jobs(&mut self, workload: &Address, is_chosen: impl Fn(&Job) -> bool) {
        let indexes: Vec<usize> = self.jobs.commands_of(workload).iter().filter_map(|command| command.job).collect();
        for index in indexes {
            if let Some(job) = self.jobs.all.get_mut(index).filter(|job| job.ended.is_none() && is_chosen(job)) {
                job.ending = Ending::Stopped;
                self.jobs.endings.retain(|(_, other)| *other != index);
                self.end_job(index);
            }
        }
    }

    fn end_job(&mut self, index: usize) {
        let Some(job) = self.jobs.all.get_mut(index) else { return };
        job.ended = Some(stamp::timestamp());
        self.changed_workloads.push(job.address.clone());
        for (stream, line) in job.closing_lines() {
            self.log(&stream, &line);
        }
    }
}
