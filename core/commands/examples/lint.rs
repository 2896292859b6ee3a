//! Lints files with the engine built natively, for the benchmark that measures what wasm costs.

use aileron_commands::check::{Input, Job, check};
use aileron_manifest::read::Defaults;
use aileron_protocol::Source;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input =
        |name: String| std::fs::read(&name).map(|bytes| Input { source: Source { name, bytes }, project: None });
    let inputs = std::env::args().skip(1).map(input).collect::<Result<_, _>>()?;
    let defaults = Defaults { org_optional: true, gvc_optional: true, ..Defaults::default() };
    let checked = check(Job { inputs, defaults, ..Job::default() }).map_err(|problem| problem.message)?;
    println!("{}", checked.findings.len());
    Ok(())
}
