//! What happens some time after a write: a rollout settles, say, or a deleted resource disappears.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use super::Api;
use crate::address::Address;

#[derive(Clone, Copy)]
pub(super) enum Event {
    Settle,
    Restart,
    ReportCloudAccess,
    /// An IP set cannot be deleted until this is due.
    Unbind,
    Disappear,
}

/// At most one timer per resource, so a later write or deletion supersedes what an earlier one set off.
#[derive(Default)]
pub(super) struct Timers {
    queue: BTreeMap<(Instant, Address), Event>,
    deadlines: HashMap<Address, Instant>,
}

impl Timers {
    pub(super) fn cancel(&mut self, address: &Address) {
        if let Some(deadline) = self.deadlines.remove(address) {
            self.queue.remove(&(deadline, address.clone()));
        }
    }

    pub(super) fn is_set(&self, address: &Address) -> bool {
        self.deadlines.contains_key(address)
    }

    fn pop_due(&mut self, now: Instant) -> Option<(Instant, Address, Event)> {
        let ((due, address), event) = self.queue.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
        self.deadlines.remove(&address);
        Some((due, address, event))
    }
}

impl Api {
    /// Moves the clock and does whatever has fallen due.
    pub(crate) fn advance(&mut self, now: Instant) {
        self.now = now;
        self.end_due_jobs();
        while let Some((due, address, event)) = self.timers.pop_due(now) {
            match event {
                Event::Disappear => self.remove(&address),
                Event::Settle => {
                    self.settle(&address, due);
                    self.changed_workloads.push(address);
                }
                Event::Restart => {
                    self.count_restarts(&address);
                    self.changed_workloads.push(address);
                }
                Event::ReportCloudAccess => self.report_cloud_access(&address),
                Event::Unbind => {}
            }
        }
    }

    pub(crate) fn next_deadline(&self) -> Option<Instant> {
        let timer = self.timers.queue.first_key_value().map(|((deadline, _), _)| *deadline);
        timer.into_iter().chain(self.jobs.next_ending()).min()
    }

    pub(super) fn schedule(&mut self, address: &Address, event: Event, delay: Duration) {
        self.timers.cancel(address);
        // A delay too long for the clock never ends.
        if let Some(deadline) = self.now.checked_add(delay) {
            self.timers.deadlines.insert(address.clone(), deadline);
            self.timers.queue.insert((deadline, address.clone()), event);
        }
    }
}
