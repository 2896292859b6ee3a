//! `make bench`: each figure beside its peer's, from the same run. It fails if a target is missed.
#![allow(clippy::unwrap_used, clippy::panic)]

mod admission;
mod apply;
mod convert;
mod cost;
mod deploy;
mod editor;
mod fleet;
mod growth;
mod kubeconform;
mod lint;
mod native;
mod no_socket;
mod operator;
mod policy;
mod rate_limit;
mod releases;
mod render;
mod soak;
mod template;
mod upstream;

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use aileron_tests::run;

type Benchmark = (&'static str, fn() -> bool);

const ALL: [Benchmark; 20] = [
    ("lint", lint::measure),
    ("kubeconform", kubeconform::measure),
    ("native", native::measure),
    ("guardrails", policy::guardrails),
    ("transform", policy::transform),
    ("template", template::measure),
    ("render", render::measure),
    ("convert", convert::measure),
    ("lsp", editor::language_server),
    ("playground", editor::playground),
    ("apply", apply::measure),
    ("deploy", deploy::measure),
    ("rate-limit", rate_limit::measure),
    ("growth", growth::measure),
    ("admission", admission::measure),
    ("operator", operator::measure),
    ("releases", releases::measure),
    ("no-socket", no_socket::measure),
    ("upstream", upstream::measure),
    ("soak", soak::measure),
];

/// Runs the benchmarks that the arguments name, or all. Each gets a process, since a child's peak memory starts at its
/// parent's.
fn main() -> ExitCode {
    let named: Vec<String> = std::env::args().skip(1).collect();
    let run = |(name, measure): &Benchmark| match named.len() {
        1 => measure(),
        _ => Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap().success(),
    };
    let results: Vec<bool> =
        ALL.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|wanted| wanted == name)).map(run).collect();
    if results.len() >= named.len() && results.iter().all(|met| *met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn timed(command: &mut Command) -> Duration {
    let started = Instant::now();
    run(command, "").exits(0);
    started.elapsed()
}

fn verdict(met: bool, target: String) -> bool {
    println!("  {}: {target}", if met { "met" } else { "MISSED" });
    met
}
