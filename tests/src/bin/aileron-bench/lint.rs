//! `lint` with every rule against `conftest` with one.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use aileron_tests::{World, binary, program, test_data};

use crate::cost::{RUNS, costs};
use crate::verdict;

const COPIES: usize = 5;
const LEAST_SPEED_UP: f64 = 18.0;
const ONE_RULE: &str = r#"package main

deny contains message if {
    input.kind == "workload"
    some container in input.spec.containers
    endswith(container.image, ":latest")
    message := sprintf("%s is not pinned", [container.image])
}
"#;

/// Writes copies of the corpus, renamed so that nothing collides, to `manifests/` and to `all.yaml`. Counts resources.
pub fn write_copies(world: &World) -> Option<usize> {
    let mut paths: Vec<_> =
        std::fs::read_dir(test_data("corpus")?).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let (mut resources, mut all) = (0, File::create(world.folder().join("all.yaml")).unwrap());
    for (number, path) in paths.iter().cycle().take(paths.len() * COPIES).enumerate() {
        let text = std::fs::read_to_string(path).unwrap();
        let documents = text.split("\n---").collect::<Vec<_>>();
        let name_of = |document: &str| document.lines().find_map(|line| line.strip_prefix("name: ")).map(str::to_owned);
        resources += documents.iter().filter_map(|document| name_of(document)).count();
        let mut names: Vec<String> = documents.iter().filter_map(|document| name_of(document)).collect();
        names.push("test-gvc".to_owned());
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let rename = |piece: &str| {
            let word = piece.trim_end_matches(|c| !is_in_name(c));
            if names.iter().any(|name| name == word) { format!("n{number}{piece}") } else { piece.to_owned() }
        };
        let renamed: String = text.split_inclusive(|c| !is_in_name(c)).map(rename).collect();
        writeln!(all, "---\n{renamed}").unwrap();
        world.write(&format!("manifests/{number:03}.yaml"), renamed);
    }
    Some(resources)
}

pub fn measure() -> bool {
    let world = World::default();
    let (Some(conftest), Some(resources)) = (program("conftest"), write_copies(&world)) else {
        println!("lint");
        return verdict(false, "conftest and the corpus, in AILERON_TEST_DATA, are needed".to_owned());
    };
    println!("lint, {resources} resources, the median of {RUNS} runs");
    world.write("policy/main.rego", ONE_RULE);
    [("a file for each chart", "manifests"), ("one file", "all.yaml")].map(|(layout, path)| {
        println!("  {layout}");
        compare(&world, &conftest, path)
    }) == [true; 2]
}

pub fn every_rule(world: &World, path: &str) -> Command {
    let mut lint = world.command(binary("aileron"));
    lint.env_remove("CPLN_GVC").args([
        "lint",
        path,
        "-o",
        "json",
        "--rule",
        "security=warning,deprecated-field=warning",
    ]);
    lint
}

fn compare(world: &World, conftest: &Path, path: &str) -> bool {
    let mut lint = every_rule(world, path);
    let [ours, theirs] = costs(world, [&mut lint, world.command(conftest).args(["test", path, "-o", "json"])]);

    // Both must have done the work.
    let findings = ours.output.as_array().unwrap();
    assert_eq!(findings.iter().find(|finding| finding["severity"] == "error"), None);
    let failures =
        theirs.output.as_array().unwrap().iter().filter_map(|result| result["failures"].as_array()).flatten().count();
    assert!(failures > 0 && findings.iter().filter(|finding| finding["rule"] == "unpinned-image").count() >= failures);

    for (name, cost, found) in
        [("aileron, all rules", &ours, findings.len()), ("conftest, one rule", &theirs, failures)]
    {
        println!("  {name}  {:5.2} s, {:3.0} MiB, {found} findings", cost.time.as_secs_f64(), cost.mebibytes);
    }
    let (speed_up, share) = (theirs.time.div_duration_f64(ours.time), ours.mebibytes / theirs.mebibytes);
    println!("  {speed_up:.1}x, in {:.0}% of the memory", share * 100.0);
    verdict(speed_up >= LEAST_SPEED_UP && share < 0.5, format!("at least {LEAST_SPEED_UP}x, in under half the memory"))
}
