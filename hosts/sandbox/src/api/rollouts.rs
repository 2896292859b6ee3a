//! Moves a workload's new version along: it starts, or stalls for want of an image or a secret, and it may crash.

use std::time::{Duration, Instant};

use super::Api;
use super::obstacle::Obstacle;
use super::timers::Event;
use crate::address::Address;
use crate::image::Pin;

/// Keeps a crash loop from spinning when `--ready-after` is zero.
const SHORTEST_RESTART: Duration = Duration::from_millis(10);

impl Api {
    /// Starts the incoming version, unless something keeps it from starting.
    pub(super) fn start(&mut self, address: &Address) {
        if self.check_obstacles(address) {
            self.log_start(address);
            self.schedule(address, Event::Settle, self.options.ready_after);
        } else {
            self.count_restarts(address);
        }
    }

    /// Starts the stalled versions that a write has freed.
    pub(super) fn retry_stalled(&mut self, written: &Address) {
        let mut candidates = Vec::new();
        for (workload, obstacle) in &self.stalled {
            if self.may_remove(written, workload, obstacle) {
                candidates.push(workload.clone());
            }
        }
        for workload in candidates {
            self.start(&workload);
        }
    }

    /// Starts the stalled versions that were waiting for an image.
    pub(super) fn retry_pulling(&mut self, pin: &Pin) {
        let missing = Obstacle::MissingImage(pin.clone());
        let waiting = self.stalled.iter().filter(|(_, obstacle)| **obstacle == missing);
        let candidates: Vec<Address> = waiting.map(|(workload, _)| workload.clone()).collect();
        for workload in candidates {
            self.start(&workload);
        }
    }

    pub(super) fn settle(&mut self, address: &Address, due: Instant) {
        if self.check_obstacles(address)
            && let Some(workload) = self.store.get_mut(address)
        {
            workload.rollout.settle(due);
            self.log_crashes(address);
        }
        self.count_restarts(address);
    }

    /// Brings the counts up to date, and sets the timer for the next restart.
    pub(super) fn count_restarts(&mut self, address: &Address) {
        let period = self.options.ready_after.max(SHORTEST_RESTART);
        let Some(workload) = self.store.get_mut(address) else { return };
        match workload.rollout.count_restarts(self.now, period) {
            Some(delay) => self.schedule(address, Event::Restart, delay),
            None => self.timers.cancel(address),
        }
    }

    /// Whether the incoming version can pull its images and read its secrets. If not, it stalls.
    fn check_obstacles(&mut self, address: &Address) -> bool {
        let obstacle = self.store.get(address).and_then(|workload| self.obstacle(address, &workload.object));
        if let Some(workload) = self.store.get_mut(address) {
            workload.rollout.stall(obstacle.as_ref().map(ToString::to_string));
        }
        let previous = self.stalled.remove(address);
        if previous != obstacle {
            self.changed_workloads.push(address.clone());
        }
        let Some(obstacle) = obstacle else { return true };
        self.stalled.insert(address.clone(), obstacle);
        false
    }
}
