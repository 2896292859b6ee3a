//! The progress of a workload from one version to the next.

use serde_json::Value;

use crate::json::{items, text};

/// A container whose image contains this never becomes ready.
const FAILING_IMAGE: &str = "sandbox-fail";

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
    pub(super) fn crashes(&self) -> bool {
        self.image.contains(FAILING_IMAGE)
    }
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
        });
    }

    /// Ends the start of the incoming version, which becomes ready or fails.
    pub(crate) fn settle(&mut self) {
        let Some(incoming) = self.incoming.take() else { return };
        if incoming.containers.iter().any(Container::crashes) {
            self.incoming = Some(Revision { phase: Phase::Failed, ..incoming });
        } else {
            self.serving = Some(Revision { phase: Phase::Ready, ..incoming });
        }
    }

    /// The versions that exist, newest first.
    pub(super) fn revisions(&self) -> impl Iterator<Item = &Revision> {
        self.incoming.iter().chain(&self.serving)
    }
}
