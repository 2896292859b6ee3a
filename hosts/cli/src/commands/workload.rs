//! `aileron logs` and `aileron run`.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::{LogsTask, RunTask, WorkloadRef};

use crate::args::{Logs, Run, Workload};
use crate::console::{Api, Console, LogOutput};
use crate::environment::Environment;
use crate::error::Error;
use crate::session;

pub fn logs(Logs { follow, since, limit, workload }: Logs) -> Result<ExitCode, Error> {
    let (workload, settings) = locate(workload)?;
    let console = Console { api: Api::for_reading(settings)?, log_output: LogOutput::OnlyResult, ..Console::default() };
    finish(console, Task::Logs(LogsTask { workload, since_ms: milliseconds(since), limit, follows: follow }))
}

pub fn run(Run { container, timeout, workload, command }: Run) -> Result<ExitCode, Error> {
    let ((workload, settings), seed) = (locate(workload)?, aileron_chart_loader::new_seed()?);
    let console = Console { api: Api::for_writing(settings), log_output: LogOutput::Result, ..Console::default() };
    finish(console, Task::Run(RunTask { workload, container, command, timeout_ms: milliseconds(timeout), seed }))
}

fn locate(Workload { name, env, context }: Workload) -> Result<(WorkloadRef, Settings), Error> {
    let (settings, release) = match env.as_deref().map(Environment::find).transpose()? {
        Some(environment) => (environment.connect(context)?, Some(environment.declared.release)),
        None => (session::settings(context, Path::new("-"))?, None),
    };
    let [org, gvc] =
        [&settings.org, &settings.gvc].map(|setting| setting.clone().map(|own| own.value).unwrap_or_default());
    Ok((WorkloadRef { org, gvc, name, release }, settings))
}

fn finish(console: Console, task: Task) -> Result<ExitCode, Error> {
    Ok(if output!(Succeeded, console.run(task)?) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
