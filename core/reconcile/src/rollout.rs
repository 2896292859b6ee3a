//! When a workload counts as up, and when to stop waiting for it. It is given readings, and sends no request.

use aileron_manifest::health::{self, Health};
use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde_json::Value;

/// A container without probes looks ready until it first crashes. `cpln` watches for as long.
pub const STEADY_MS: u64 = 10_000;
/// One that has crashed looks ready again during the pause before its next crash.
const STEADY_AFTER_RESTART_MS: u64 = 30_000;
/// This many restarts are a crash loop.
const CRASH_LOOP: u64 = 3;

/// How long a rollout may take.
#[derive(Clone, Copy, Debug)]
pub enum Patience {
    /// This many milliseconds in all.
    Total(u64),
    /// This many since a location or a replica last came up.
    SinceProgress(u64),
}

/// What a reading means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It is up, and has stayed up.
    Ready,
    /// It is not meant to run anywhere.
    Suspended,
    /// Look again. This is what for.
    Waiting(String),
    /// Stop waiting, for this reason.
    Failed(String),
}

/// The readings of one workload so far.
#[derive(Debug)]
pub struct Watch {
    patience: Patience,
    /// This run has made the version, so all of its restarts are recent.
    is_new: bool,
    is_settled: bool,
    started_at: u64,
    /// The most that has been up, and since when.
    progress: (u64, u64),
    up_since: Option<u64>,
    /// The restarts of all containers in the last reading.
    restarts: Option<u64>,
    /// And those of the one that has most.
    most_restarts: u64,
    has_seen_restart: bool,
    /// So many of one container's restarts are not held against it.
    excused: u64,
}

impl Watch {
    /// Times are in milliseconds.
    pub fn new(patience: Patience, is_new: bool, now: u64) -> Watch {
        let (up_since, restarts, most_restarts, has_seen_restart, excused) = Default::default();
        Watch {
            patience,
            is_new,
            is_settled: false,
            started_at: now,
            progress: (0, now),
            up_since,
            restarts,
            most_restarts,
            has_seen_restart,
            excused,
        }
    }

    /// For a workload that nothing has been done to: one reading with no restart is enough.
    pub fn settled(self) -> Watch {
        Watch { is_settled: true, ..self }
    }

    /// Whether it is on its way up and in no crash loop, so that another workload may be crashing for want of it.
    pub fn is_starting(&self) -> bool {
        self.up_since.is_none() && self.most_restarts < CRASH_LOOP
    }

    /// Whether a container has restarted during this rollout.
    pub fn has_crashed(&self) -> bool {
        self.has_seen_restart || self.is_new && self.restarts > Some(0)
    }

    /// While `others_are_starting`, crashes are no reason to give up: an app often crashes until its database is up.
    pub fn read(
        &mut self,
        id: &ResourceId,
        workload: &Object,
        deployments: &[Value],
        now: u64,
        others_are_starting: bool,
    ) -> Progress {
        let health = health::health(id, workload, deployments);
        // A job's containers are meant to end.
        let is_sound_job = health == Health::Ready && workload.get("spec").is_some_and(|spec| spec["type"] == "cron");
        let counts = if is_sound_job { Vec::new() } else { health::restart_counts(workload, deployments) };
        let (total, most) = (
            counts.iter().fold(0, |sum, count| count.saturating_add(sum)),
            counts.iter().copied().max().unwrap_or_default(),
        );
        let has_restarted = self.restarts.is_some_and(|last| total > last);
        if others_are_starting || self.restarts.is_none() && !self.is_new && health == Health::Ready {
            self.excused = most;
        }
        (self.restarts, self.has_seen_restart) = (Some(total), self.has_seen_restart || has_restarted);
        self.most_restarts = most;
        let reached = health::progress(workload, deployments);
        if reached > self.progress.0 {
            self.progress = (reached, now);
        }

        let reason = match health {
            Health::Suspended => return Progress::Suspended,
            Health::Ready if self.is_settled && total == 0 => return Progress::Ready,
            Health::Ready if !has_restarted => return self.stay_up(now),
            Health::Ready => format!("it reports ready, but {}", health::restarts_in_words(workload, deployments)),
            Health::NotReady(reason) | Health::Failing(reason) => reason,
        };
        (self.up_since, self.is_settled) = (None, false);
        if has_restarted && most >= self.excused.saturating_add(CRASH_LOOP) {
            return Progress::Failed(format!("it keeps crashing: {reason}"));
        }
        let deadline = match self.patience {
            Patience::Total(ms) => self.started_at.saturating_add(ms),
            Patience::SinceProgress(ms) => self.progress.1.saturating_add(ms),
        };
        if now < deadline { Progress::Waiting(reason) } else { Progress::Failed(format!("timed out: {reason}")) }
    }

    /// The timeout is for coming up, and does not cut this short.
    fn stay_up(&mut self, now: u64) -> Progress {
        let needed = if self.has_crashed() { STEADY_AFTER_RESTART_MS } else { STEADY_MS };
        if now.saturating_sub(*self.up_since.get_or_insert(now)) >= needed {
            return Progress::Ready;
        }
        Progress::Waiting("it is up; making sure that it stays up".to_owned())
    }
}
