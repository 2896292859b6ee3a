//! The starter guardrails against the same rules in `conftest`, and the cost of one Rust transform.

use std::collections::BTreeMap;
use std::time::Duration;

use aileron_tests::{World, binary, building, program, repository, run};

use crate::cost::{RUNS, costs};
use crate::lint::write_copies;
use crate::verdict;

const LEAST_SPEED_UP: f64 = 5.0;
const LONGEST_TRANSFORM: Duration = Duration::from_micros(300);

/// The copies of the corpus, each in a GVC that counts as production, so that every guardrail has work.
fn production_copies(world: &World) -> Option<usize> {
    let resources = write_copies(world)?;
    for (number, file) in std::fs::read_dir(world.folder().join("manifests")).unwrap().enumerate() {
        let path = file.unwrap().path();
        let in_production = |line: &str| match line {
            "kind: workload" | "kind: identity" | "kind: volumeset" => format!("{line}\ngvc: prod-{number}\n"),
            _ if line.starts_with("gvc: ") => String::new(),
            _ => format!("{line}\n"),
        };
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().lines().map(in_production).collect::<String>())
            .unwrap();
    }
    Some(resources)
}

pub fn guardrails() -> bool {
    let world = World::default();
    let (Some(conftest), Some(resources)) = (program("conftest"), production_copies(&world)) else {
        println!("guardrails");
        return verdict(false, "conftest and the corpus, in AILERON_TEST_DATA, are needed".to_owned());
    };
    println!("10 guardrails, {resources} resources, the median of {RUNS} runs");
    world.write("policy/main.rego", include_str!("starter.rego"));
    let mut lint = world.command(binary("aileron"));
    lint.args(["lint", "manifests", "-o", "json", "--policy"]).arg(repository("plugins/guardrails"));
    let [ours, theirs] = costs(&world, [&mut lint, world.command(conftest).args(["test", "manifests", "-o", "json"])]);

    // Both must have found the same.
    let audits = run(lint.stdout(std::process::Stdio::piped()), "").stderr;
    let audited =
        audits.lines().filter_map(|line| line.strip_suffix(']')?.rsplit_once("[guardrail/")).map(|(_, name)| name);
    let found = ours
        .output
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|finding| finding["rule"].as_str()?.strip_prefix("guardrail/"));
    let results =
        theirs.output.as_array().unwrap().iter().flat_map(|result| [&result["failures"], &result["warnings"]]);
    let said = results
        .filter_map(|list| list.as_array())
        .flatten()
        .filter_map(|failure| failure["msg"].as_str()?.split(':').next());
    let counts = count(found.chain(audited));
    assert_eq!(counts, count(said));

    let (findings, rules) = (counts.values().sum::<usize>(), counts.len());
    println!("  aileron, with lint too  {:5.2} s, {:3.0} MiB", ours.time.as_secs_f64(), ours.mebibytes);
    println!("  conftest                {:5.2} s, {:3.0} MiB", theirs.time.as_secs_f64(), theirs.mebibytes);
    let speed_up = theirs.time.div_duration_f64(ours.time);
    println!("  {speed_up:.1}x, with the same {findings} findings of {rules} rules");
    verdict(speed_up >= LEAST_SPEED_UP, format!("at least {LEAST_SPEED_UP}x"))
}

fn count<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

pub fn transform() -> bool {
    let world = World::default();
    let Some(resources) = production_copies(&world) else {
        println!("transform");
        return verdict(false, "the corpus, in AILERON_TEST_DATA, is needed".to_owned());
    };
    println!("the transform that `aileron plugin new` makes, {resources} resources, the median of {RUNS} runs");
    world.aileron("plugin new team-tags", "").exits(0);
    run(&mut building(&world.folder().join("team-tags"), &world.folder().join(".cache/aileron")), "").exits(0);
    let [mut without, mut with] = [(); 2].map(|()| world.command(binary("aileron")));
    let arguments = ["render", "manifests", "-o", "json"];
    let [without, with] =
        costs(&world, [without.args(arguments), with.args(arguments).arg("--policy=team-tags/policy.yaml")]);
    assert_eq!(
        with.output.as_array().unwrap().iter().filter(|resource| resource["tags"]["team"] == "payments").count(),
        resources
    );

    let each = with.time.saturating_sub(without.time) / resources as u32;
    println!(
        "  render takes {:.2} s without it, and {:.2} s with it",
        without.time.as_secs_f64(),
        with.time.as_secs_f64()
    );
    println!("  {:.3} ms a resource", each.as_secs_f64() * 1000.0);
    verdict(each < LONGEST_TRANSFORM, format!("under {LONGEST_TRANSFORM:?}"))
}
