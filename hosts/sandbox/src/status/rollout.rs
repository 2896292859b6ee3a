//! The progress of a workload from one version to the next.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::json::{items, text};

/// A container whose image contains this never becomes ready.
const FAILING_IMAGE: &str = "sandbox-fail";
/// One whose image contains this is ready, and keeps restarting.
const CRASHING_IMAGE: &str = "sandbox-crash";

#[derive(Clone, Default)]
pub(crate) struct Rollout {
    /// The latest version that became ready. It keeps serving until another does.
    pub(super) serving: Option<Revision>,
    /// The latest version written, until it is ready.
    pub(super) incoming: Option<Revision>,
}

#[derive(Clone)]
pub(super) struct Revision {
    pub workload_version: u64,
    pub gvc_version: u64,
    pub created: String,
    pub containers: Vec<Container>,
    pub phase: Phase,
    /// Why a version that is starting gets no further.
    pub stall: Option<String>,
    /// How often its crashing containers have restarted since it settled.
    pub restarts: u32,
    settled: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Starting,
    Ready,
    Failed,
}

#[derive(Clone)]
pub(super) struct Container {
    pub name: String,
    pub image: String,
}

impl Container {
    pub(super) fn fails(&self) -> bool {
        self.image.contains(FAILING_IMAGE)
    }

    pub(super) fn crashes(&self) -> bool {
        crashes(&self.image)
    }
}

pub(crate) fn crashes(image: &str) -> bool {
    image.contains(FAILING_IMAGE) || image.contains(CRASHING_IMAGE)
}

impl Rollout {
    /// Starts a new version, in place of any that has not become ready.
    pub(crate) fn begin(&mut self, workload: &Value, gvc: &Value) {
        let container =
            |spec: &Value| Container { name: text(&spec["name"]).to_owned(), image: text(&spec["image"]).to_owned() };
        self.incoming = Some(Revision {
            workload_version: workload["version"].as_u64().unwrap_or_default(),
            gvc_version: gvc["version"].as_u64().unwrap_or_default(),
            created: text(&workload["lastModified"]).to_owned(),
            containers: items(&workload["spec"]["containers"]).iter().map(container).collect(),
            phase: Phase::Starting,
            stall: None,
            restarts: 0,
            settled: None,
        });
    }

    /// Holds the incoming version back for a reason, or lets it go on.
    pub(crate) fn stall(&mut self, reason: Option<String>) {
        if let Some(incoming) = &mut self.incoming {
            incoming.stall = reason;
        }
    }

    /// Ends the start of the incoming version, which becomes ready or fails.
    pub(crate) fn settle(&mut self, now: Instant) {
        let Some(mut incoming) = self.incoming.take() else { return };
        incoming.settled = Some(now);
        if incoming.containers.iter().any(Container::fails) {
            self.incoming = Some(Revision { phase: Phase::Failed, ..incoming });
        } else {
            self.serving = Some(Revision { phase: Phase::Ready, ..incoming });
        }
    }

    /// Counts one restart for each period, and returns the time until the next, if any container crashes.
    pub(crate) fn count_restarts(&mut self, now: Instant, period: Duration) -> Option<Duration> {
        let mut delays = Vec::new();
        for revision in self.incoming.iter_mut().chain(&mut self.serving) {
            if let Some(settled) = revision.settled
                && revision.containers.iter().any(Container::crashes)
            {
                let age = now.saturating_duration_since(settled);
                revision.restarts = age.as_nanos().checked_div(period.as_nanos())?.try_into().ok()?;
                delays.push(period.saturating_sub(age.saturating_sub(period.saturating_mul(revision.restarts))));
            }
        }
        delays.into_iter().min()
    }

    /// The versions that exist, newest first.
    pub(super) fn revisions(&self) -> impl Iterator<Item = &Revision> {
        self.incoming.iter().chain(&self.serving)
    }
}
