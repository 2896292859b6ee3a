//! One run of a cron workload. How it will end is decided when it starts.

use std::iter::once;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::address::Address;
use crate::api::logging::stream;
use crate::json::{at, items, set, text};
use crate::logs::Stream;

const FAILING: [&str; 2] = ["sandbox-fail", "sandbox-job-fail"];
const HANGING: &str = "sandbox-hang";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    Pending,
    Running,
    Completed,
    Failed,
    Cancelled,
}

pub(super) enum Ending {
    Success,
    /// A container exits with an error.
    Crash,
    /// It never started, for this reason.
    Blocked(String),
    DeadlineExceeded,
    Stopped,
}

pub(super) struct Job {
    pub id: String,
    pub address: Address,
    pub location: String,
    /// The workload as it was at the start, with the overrides.
    pub workload: Value,
    pub secrets: Value,
    pub started: String,
    /// When it ended, once it has.
    pub ended: Option<String>,
    /// How it ended, or how it will unless it is stopped.
    pub ending: Ending,
}

/// How a job ends, and after how long. It may never.
pub(super) fn foresee(
    workload: &Value,
    obstacle: Option<String>,
    duration: Duration,
    deadline: Option<Duration>,
) -> (Ending, Option<Duration>) {
    let containers = items(at(workload, "spec.containers"));
    if let Some(reason) = obstacle {
        return (Ending::Blocked(reason), Some(deadline.map_or(duration, |deadline| deadline.min(duration))));
    }
    let hangs = containers.iter().any(|container| mentions(container, HANGING));
    if hangs || deadline.is_some_and(|deadline| deadline < duration) {
        return (Ending::DeadlineExceeded, deadline);
    }
    (if containers.iter().any(fails) { Ending::Crash } else { Ending::Success }, Some(duration))
}

impl Job {
    pub(super) fn stage(&self) -> Stage {
        match (&self.ended, &self.ending) {
            (None, Ending::Blocked(_)) => Stage::Pending,
            (None, _) => Stage::Running,
            (Some(_), Ending::Success) => Stage::Completed,
            (Some(_), Ending::Stopped) => Stage::Cancelled,
            (Some(_), Ending::Crash | Ending::Blocked(_) | Ending::DeadlineExceeded) => Stage::Failed,
        }
    }

    pub(super) fn replica(&self) -> String {
        format!("command-{}-0", self.id)
    }

    pub(super) fn opening_lines(&self) -> Vec<(Stream, String)> {
        let mut lines = Vec::new();
        for container in self.containers().iter().filter(|_| self.stage() == Stage::Running) {
            let arguments: Vec<&str> = items(&container["args"]).iter().map(text).collect();
            let command = container["command"].as_str().unwrap_or("the entrypoint");
            let words: Vec<&str> = once(command).chain(arguments.iter().copied()).collect();
            let image = text(&container["image"]);
            lines.push((self.stream(container), format!("Running {} in {image}", words.join(" "))));
            if command == "echo" {
                lines.push((self.stream(container), arguments.join(" ")));
            }
        }
        lines
    }

    pub(super) fn closing_lines(&self) -> Vec<(Stream, String)> {
        let line = |container| match self.failure(container) {
            Some(reason) => format!("Error: {reason}"),
            None => "Exited with code 0".to_owned(),
        };
        self.containers().iter().map(|container| (self.stream(container), line(container))).collect()
    }

    /// Its entry in a deployment's `jobExecutions`.
    pub(super) fn execution(&self) -> Value {
        let stage = self.stage();
        let container_status = |container: &Value| {
            let message = self.failure(container).filter(|_| stage != Stage::Running).unwrap_or_default();
            let ready = stage == Stage::Running;
            json!({ "name": container["name"], "image": container["image"], "ready": ready, "message": message })
        };
        let containers: Value =
            self.containers().iter().map(|container| (text(&container["name"]), container_status(container))).collect();
        let status = match stage {
            Stage::Pending => "pending",
            Stage::Running => "active",
            Stage::Completed => "successful",
            Stage::Failed => "failed",
            Stage::Cancelled => "removed",
        };
        let mut execution = json!({
            "name": format!("command-{}", self.id),
            "workloadVersion": self.workload["version"],
            "status": status,
            "startTime": self.started,
            "replica": self.replica(),
            "containers": containers,
        });
        if let Some(ended) = &self.ended {
            set(&mut execution, "completionTime", ended.as_str());
        }
        execution
    }

    /// What tests are told of it.
    pub(super) fn record(&self) -> Value {
        json!({
            "link": self.address.to_string(),
            "id": self.id,
            "location": self.location,
            "stage": self.stage(),
            "container": self.containers().first(),
            "secrets": self.secrets,
        })
    }

    fn containers(&self) -> &[Value] {
        items(at(&self.workload, "spec.containers"))
    }

    fn stream(&self, container: &Value) -> Stream {
        stream(&self.address, &self.location, &self.replica(), container)
    }

    fn failure(&self, container: &Value) -> Option<String> {
        match &self.ending {
            Ending::Crash if fails(container) => {
                Some(format!("Container {} exited with code 1", text(&container["name"])))
            }
            Ending::Success | Ending::Crash => None,
            Ending::Blocked(reason) => Some(reason.clone()),
            Ending::DeadlineExceeded => Some("The job was active for longer than its deadline".to_owned()),
            Ending::Stopped => Some("The job was stopped".to_owned()),
        }
    }
}

fn fails(container: &Value) -> bool {
    FAILING.iter().any(|marker| mentions(container, marker))
}

fn mentions(container: &Value, marker: &str) -> bool {
    let mut words = [&container["image"], &container["command"]].into_iter().chain(items(&container["args"]));
    words.any(|word| text(word).contains(marker))
}
