//! Lints files with the engine built natively, for the benchmark that measures what wasm costs.

use aileron_protocol::command::{FileRole, Input, InputFile, LintTask};
use aileron_protocol::{Output, Source, Task};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = std::env::var("AILERON_RULES").unwrap_or_default();
    let mut input = Input { rules: rules.split(',').map(str::to_owned).collect(), ..Input::default() };
    for name in std::env::args().skip(1) {
        let source = Source { bytes: std::fs::read(&name)?, name };
        input.files.push(InputFile { source, role: FileRole::File, project: None, is_policy: false });
    }
    // With no chart and no policy, it needs nothing from a host.
    match aileron_commands::start(Task::Lint(LintTask { input, fix: false, instances: 1 })).step(0, Vec::new(), false) {
        (_, Some(Ok(Output::Lint(report)))) => println!("{}", report.findings.len()),
        (step, end) => return Err(format!("{end:?}: {:?}", step.notices).into()),
    }
    Ok(())
}
