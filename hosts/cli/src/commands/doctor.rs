//! `aileron doctor`.

use std::path::Path;
use std::process::ExitCode;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::DoctorTask;
use aileron_runtime::wit::report::{Check, CheckResult};
use serde_json::{Value, json};

use crate::args::Doctor;
use crate::console::{Api, Console};
use crate::error::Error;
use crate::{session, table};

pub fn run(Doctor { probe, output, context }: Doctor) -> Result<ExitCode, Error> {
    let settings = session::settings(context, Path::new("-"))?;
    settings.connection()?;
    let org = settings.org.clone().ok_or(Error::NoOrg)?.value;
    let gvc = settings.gvc.clone().map(|gvc| gvc.value);
    let task = DoctorTask { org, gvc, probes: probe, seed: aileron_chart_loader::new_seed()? };
    let console = Console { api: Api::for_writing(settings), ..Console::default() };
    let checks = output!(Checks, console.run(Task::Doctor(task))?);
    let columns: &[&str] =
        if probe { &["result", "check", "answer", "assumed", "detail"] } else { &["result", "check", "detail"] };
    table::print(checks.iter().map(row).collect(), output, columns)?;
    let has_failed = checks.iter().any(|check| matches!(check.result, CheckResult::Failed | CheckResult::Unknown));
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn row(Check { name, result, answer, assumed, detail }: &Check) -> Value {
    let result = match result {
        CheckResult::Ok => "ok",
        CheckResult::Warning => "warning",
        CheckResult::Differs => "differs",
        CheckResult::Failed => "failed",
        CheckResult::Unknown => "unknown",
        CheckResult::Skipped => "skipped",
    };
    json!({"check": name, "result": result, "answer": answer, "assumed": assumed, "detail": detail})
}
