//! `aileron test`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::report::CaseOutcome;

use crate::args::Test;
use crate::console::Console;
use crate::error::Error;
use crate::folder::files_at;
use crate::input::source;
use crate::policy::LoadedPolicies;
use crate::terminal::{self, GREEN, RED, printable};

pub fn run(Test { paths, plugin_logs }: Test) -> Result<ExitCode, Error> {
    let (mut passed, mut failed) = (0, 0);
    for file in paths.iter().map(|path| suites_at(path)).collect::<Result<Vec<_>, _>>()?.concat() {
        let suite = source(file.strip_prefix(".").unwrap_or(&file))?;
        let policies = LoadedPolicies::new(None, plugin_logs).into();
        let console = Console { suite: file, policies, ..Console::default() };
        for outcome in output!(Cases, console.run(Task::Test(suite))?) {
            *if outcome.failures.is_empty() { &mut passed } else { &mut failed } += 1;
            terminal::print_styled(&describe(&outcome))?;
        }
    }
    terminal::print(&format!("\n{passed} passed, {failed} failed.\n"))?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A folder without any is an error, or a renamed file would pass for ever.
fn suites_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_suite = |file: &PathBuf| file == path || file.with_extension("").extension().unwrap_or_default() == "test";
    let files = match files_at(path) {
        Err(Error::EmptyFolder(_)) => Vec::new(),
        files => files?.into_iter().filter(is_suite).collect(),
    };
    if files.is_empty() { Err(Error::NoTests(path.to_owned())) } else { Ok(files) }
}

fn describe(CaseOutcome { name, origin, failures }: &CaseOutcome) -> String {
    let (style, word) = if failures.is_empty() { (GREEN, "ok  ") } else { (RED.bold(), "FAIL") };
    let title =
        format!("{style}{word}{style:#} {}:{}: {}\n", printable(&origin.file), origin.position.line, printable(name));
    failures.iter().fold(title, |text, failure| format!("{text}       {}\n", printable(failure)))
}
