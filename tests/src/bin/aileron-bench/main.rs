//! `make bench`: each figure beside its peer's, from the same run. It fails if a target is missed.
#![allow(clippy::unwrap_used, clippy::panic)]

mod admission;
mod apply;
mod lint;
mod policy;
mod render;
mod template;

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use aileron_tests::run;

/// Runs the benchmarks that the arguments name, or all.
fn main() -> ExitCode {
    let named: Vec<String> = std::env::args().skip(1).collect();
    // Lint is first: a child's peak memory starts at its parent's, and the others make this process grow.
    let all = [
        ("lint", lint::measure as fn() -> bool),
        ("guardrails", policy::guardrails),
        ("transform", policy::transform),
        ("admission", admission::measure),
        ("apply", apply::measure),
        ("render", render::measure),
        ("template", template::measure),
    ];
    let chosen = all.into_iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name));
    let results: Vec<bool> = chosen.map(|(_, measure)| measure()).collect();
    if !results.is_empty() && results.iter().all(|met| *met) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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
