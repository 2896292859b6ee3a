//! `aileron status`.

use std::path::Path;
use std::process::ExitCode;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::StatusTask;
use aileron_runtime::wit::report::{Health, LocationStatus, WorkloadStatus};
use serde_json::{Value, json};

use crate::args::{Input, Rules, Status, TableFormat};
use crate::console::{Api, Console};
use crate::environment::Environment;
use crate::error::Error;
use crate::files::Files;
use crate::session::{self, Session};
use crate::{installed_version, table, terminal};

const COLUMNS: &[&str] = &["workload", "health", "locations", "image", "drift", "url"];

pub fn run(Status { input, mut release, output, concurrency, policy, context }: Status) -> Result<ExitCode, Error> {
    let session = if let Some(name) = &input.env {
        let environment = Environment::find(name)?;
        release = Some(environment.declared.release.clone());
        Session::over(Files::default(), environment.connect(context)?, None)?
    } else if input.paths.is_empty() && input.file.is_empty() {
        Session::over(Files::default(), session::settings(context, Path::new("-"))?, None)?
    } else {
        let input = installed_version::keep_in_input(Input { release: release.clone(), ..input }, &context)?;
        Session::open(&input, context, Some(policy))?
    };
    let api = Api::for_reading(session.settings.clone())?;
    // What lint has to say is no part of a status.
    let (input, console) = session.into_input(Rules { rule: vec!["all=off".to_owned()], ..Rules::default() })?;
    let task = Task::Status(StatusTask { input, release, concurrency: concurrency.into() });
    let workloads = output!(Workloads, Console { api, ..console }.run(task)?);
    match output {
        TableFormat::Json => table::print(workloads.iter().map(as_json).collect(), output, COLUMNS)?,
        TableFormat::Text => {
            table::print(workloads.iter().map(as_row).collect(), output, COLUMNS)?;
            terminal::print(&details(&workloads))?;
        }
    }
    Ok(if workloads.iter().all(|workload| workload.is_healthy) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn word(health: Health) -> &'static str {
    match health {
        Health::Ready => "ready",
        Health::Suspended => "suspended",
        Health::NotReady => "not-ready",
        Health::Failing => "failing",
        Health::Missing => "missing",
    }
}

fn as_json(
    WorkloadStatus { id, images, health, is_healthy, reason, locations, urls, drift }: &WorkloadStatus,
) -> Value {
    let location = |LocationStatus { name, health, reason }: &LocationStatus| json!({"name": name, "health": word(*health), "reason": reason});
    json!({
        "workload": id.name, "org": id.org, "gvc": id.gvc, "link": id.link, "images": images, "healthy": is_healthy,
        "health": word(*health), "reason": reason, "locations": locations.iter().map(location).collect::<Value>(), "urls": urls, "drift": drift,
    })
}

fn as_row(WorkloadStatus { id, images, health, locations, urls, drift, .. }: &WorkloadStatus) -> Value {
    let locations: Vec<String> =
        locations.iter().map(|location| format!("{}:{}", location.name, word(location.health))).collect();
    let drift = drift.as_ref().map_or("unknown", |fields| if fields.is_empty() { "none" } else { "yes" });
    let images: Vec<String> = images.iter().map(|image| shortened(image, &id.org)).collect();
    json!({
        "workload": id.name, "health": word(*health), "locations": locations.join(","), "image": images.join(","),
        "drift": drift, "url": urls.first(),
    })
}

fn shortened(image: &str, org: &str) -> String {
    const SHOWN: usize = "@sha256:".len() + 12;
    let image = image.replacen(&format!("/org/{org}/image/"), "//image/", 1);
    image.find("@sha256:").and_then(|at| image.get(..at + SHOWN)).unwrap_or(&image).to_owned()
}

/// What is too long for the table.
fn details(workloads: &[WorkloadStatus]) -> String {
    let mut lines = Vec::new();
    for WorkloadStatus { id, reason, drift, .. } in workloads {
        lines.extend(reason.iter().map(|reason| format!("{}: {reason}", id.name)));
        lines.extend(
            drift
                .iter()
                .filter(|fields| !fields.is_empty())
                .map(|fields| format!("{} has drifted: {}", id.name, fields.join(", "))),
        );
    }
    let text: String = lines.iter().map(|line| format!("{}\n", terminal::printable(line))).collect();
    if text.is_empty() { text } else { format!("\n{text}") }
}
