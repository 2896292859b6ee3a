//! Whole folders of charts against the real Helm: our own, and those that `AILERON_CHARTS` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aileron_tests::{ChartFolder, World, chart_folders, helm_template, program, repository};
use serde_json::Value;

use super::template;

/// How many renderings ended in which way.
type Tally = BTreeMap<(&'static str, &'static str), usize>;

#[test]
fn our_own_charts_render_as_in_helm() {
    let Some(helm) = program("helm") else { return };
    let mut source = ChartFolder::of(&repository("charts"));
    // Helm cannot render Jinja, and the operator's schema refuses the values that `cpln helm` adds.
    source.charts.retain(|chart| !chart.folder.ends_with("web-app") && !chart.folder.ends_with("aileron-operator"));
    let tally = compare_all(&helm, &source);
    assert_eq!(tally.keys().map(|(_, outcome)| *outcome).collect::<Vec<_>>(), ["equal but for random lines"; 3]);
    let world = super::with_examples(World::default());
    for values in [
        "",
        "webhook.certManager.enabled=true,env.A=1,rules.all=off",
        "webhook.enabled=false,crds.install=false,shards[0].name=eu,shards[0].namespaces={eu-*},blueprints.groups={a.example.com}",
    ] {
        let operator = ["charts/aileron-operator", "--set", values];
        let theirs = aileron_tests::run(world.command(&helm).args(["template", "rel"]).args(operator), "").exits(0);
        assert_eq!(template(&world, &operator).exits(0).stdout, theirs.stdout);
    }
}

#[test]
fn other_peoples_charts_render_as_in_helm() {
    let (Some(helm), Some(folders)) = (program("helm"), chart_folders()) else { return };
    for folder in folders {
        let tally = compare_all(&helm, &ChartFolder::of(&folder));
        println!("{}: {tally:#?}", folder.display());
        assert!(tally.contains_key(&("default values", "equal")));
    }
}

/// Each chart as it is and with every switch on; and the newest of each name with each switch flipped alone.
fn compare_all(helm: &Path, source: &ChartFolder) -> Tally {
    let (mut tally, mut faults, newest) = (Tally::new(), Vec::new(), source.newest());
    for chart in &source.charts {
        let world = World::default();
        source.copy_with_dependencies(chart, &world.folder().join("chart"));
        let values = std::fs::read_to_string(chart.folder.join("values.yaml")).unwrap_or_default();
        let switches = switches("", &serde_yaml::from_str(&values).unwrap_or_default());
        let all_on = switches.iter().map(|(path, _)| format!("{path}=true")).collect::<Vec<_>>().join(",");
        let mut variants = vec![("default values", String::new()), ("every switch on", all_on)];
        let flips = switches.iter().map(|(path, is_on)| ("one switch flipped", format!("{path}={}", !is_on)));
        variants.extend(flips.filter(|_| newest.iter().any(|it| it.folder == chart.folder)));
        for (variant, set) in variants {
            match compare(&world, helm, &["chart", "--set", &set]) {
                Ok(outcome) => *tally.entry((variant, outcome)).or_default() += 1,
                Err(fault) => faults.push((chart.folder.clone(), set, fault)),
            }
        }
    }
    let report: String = faults
        .iter()
        .map(|(folder, set, fault): &(PathBuf, _, _)| format!("{} {set}: {fault}\n", folder.display()))
        .collect();
    assert!(faults.is_empty(), "{report}{tally:#?}");
    tally
}

fn switches(path: &str, value: &Value) -> Vec<(String, bool)> {
    let below = |key: &str| [path, &key.replace('.', "\\.")].join(if path.is_empty() { "" } else { "." });
    match value {
        Value::Bool(is_on) => vec![(path.to_owned(), *is_on)],
        Value::Object(entries) => entries.iter().flat_map(|(key, it)| switches(&below(key), it)).collect(),
        _ => Vec::new(),
    }
}

/// Byte for byte, except in the lines that differ between two of Helm's own runs.
fn compare(world: &World, helm: &Path, arguments: &[&str]) -> Result<&'static str, String> {
    let (theirs, ours) = (helm_template(world, helm, arguments), template(world, arguments));
    match (theirs.code, ours.code) {
        (0, 0) if theirs.stdout == ours.stdout => return Ok("equal"),
        (0, 0) => {}
        (1, 2) => return Ok("refused by both"),
        _ => return Err(format!("Helm says {:?}, and we {:?}", theirs.stderr, ours.stderr)),
    }
    let again = helm_template(world, helm, arguments);
    let lines = theirs.stdout.lines().zip(again.stdout.lines()).zip(ours.stdout.lines());
    match lines.into_iter().find(|((first, second), ours)| first == second && first != ours) {
        Some(((theirs, _), ours)) => Err(format!("Helm prints {theirs:?}, and we {ours:?}")),
        None if theirs.stdout == again.stdout || theirs.stdout.lines().count() != ours.stdout.lines().count() => {
            Err("the outputs differ in length".to_owned())
        }
        None => Ok("equal but for random lines"),
    }
}
