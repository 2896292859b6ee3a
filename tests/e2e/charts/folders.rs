//! Whole folders of charts against the real Helm: our own, and those that `AILERON_CHARTS` names.

use std::collections::BTreeMap;
use std::path::Path;

use aileron_tests::{ChartFolder, World, chart_folders, helm_template, program, repository, run};
use serde_json::Value;

use super::{template, template_without_org};

/// Of a chart with more switches, so many are flipped, spread over all of them.
const MOST_FLIPS: usize = 4;

/// How many renderings ended in which way.
type Tally = BTreeMap<(&'static str, &'static str), usize>;

#[test]
fn our_own_charts_render_as_in_helm() {
    let Some(helm) = program("helm") else { return };
    let mut source = ChartFolder::of(&repository("charts"));
    // Helm cannot render Jinja, and the operator's schema refuses the values that `cpln helm` adds.
    source.charts.retain(|chart| !chart.folder.ends_with("web-app") && !chart.folder.ends_with("aileron-operator"));
    let (tally, faults) = compare_all(&helm, &source);
    assert_eq!(faults, "");
    assert_eq!(tally.keys().map(|(_, outcome)| *outcome).collect::<Vec<_>>(), ["equal but for random lines"; 3]);
    let world = super::with_examples(World::default());
    for values in [
        "",
        "webhook.certManager.enabled=true,env.A=1,rules.all=off",
        "webhook.enabled=false,crds.install=false,shards[0].name=eu,shards[0].namespaces={eu-*},blueprints.groups={a.example.com}",
    ] {
        let operator = ["charts/aileron-operator", "--set", values];
        let theirs = run(world.command(&helm).args(["template", "rel"]).args(operator), "").exits(0);
        assert_eq!(template(&world, &operator).exits(0).stdout, theirs.stdout);
    }
}

#[test]
fn other_peoples_charts_render_as_in_helm() {
    let (Some(helm), Some(folders)) = (program("helm"), chart_folders()) else { return };
    let mut all_faults = String::new();
    for folder in folders {
        let (tally, faults) = compare_all(&helm, &ChartFolder::of(&folder));
        println!("{}: {tally:#?}", folder.display());
        assert!(tally.contains_key(&("default values", "equal")), "{faults}");
        all_faults += &faults;
    }
    assert!(all_faults.is_empty(), "{all_faults}");
}

/// Each chart as it is and with every switch on; and the newest of each name with switches flipped one by one.
fn compare_all(helm: &Path, source: &ChartFolder) -> (Tally, String) {
    let (mut tally, mut faults, newest) = (Tally::new(), String::new(), source.newest());
    for chart in &source.charts {
        let world = World::default();
        source.copy_with_dependencies(chart, &world.folder().join("chart"));
        let values = std::fs::read_to_string(chart.folder.join("values.yaml")).unwrap_or_default();
        let switches = switches("", &serde_yaml::from_str(&values).unwrap_or_default());
        let all_on = switches.iter().map(|(path, _)| format!("{path}=true")).collect::<Vec<_>>().join(",");
        let mut variants = vec![("default values", String::new())];
        if !switches.is_empty() {
            variants.push(("every switch on", all_on));
        }
        if newest.iter().any(|other| other.folder == chart.folder) {
            let flipped = switches.iter().step_by(switches.len().div_ceil(MOST_FLIPS).max(1));
            variants.extend(flipped.map(|(path, is_on)| ("one switch flipped", format!("{path}={}", !is_on))));
        }
        // The schema of a chart for Kubernetes may refuse the values that `cpln helm` adds.
        let has_org = mentions_cpln(&world.folder().join("chart"));
        for (variant, set) in variants {
            let outcome = compare(&world, helm, &["chart", "--set", &set], has_org).unwrap_or_else(|fault| {
                faults += &format!("{} {set:.200}: {fault}\n", chart.folder.display());
                "different"
            });
            *tally.entry((variant, outcome)).or_default() += 1;
        }
    }
    (tally, faults)
}

fn mentions_cpln(path: &Path) -> bool {
    match std::fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| mentions_cpln(&entry.unwrap().path())),
        Err(_) => std::fs::read_to_string(path).is_ok_and(|text| text.contains("cpln")),
    }
}

fn switches(path: &str, value: &Value) -> Vec<(String, bool)> {
    let below = |key: &str| [path, &key.replace('.', "\\.")].join(if path.is_empty() { "" } else { "." });
    match value {
        Value::Bool(is_on) => vec![(path.to_owned(), *is_on)],
        Value::Object(entries) => entries.iter().flat_map(|(key, it)| switches(&below(key), it)).collect(),
        _ => Vec::new(),
    }
}

/// Byte for byte, except in the lines that differ between Helm's own runs, and inside keys and certificates.
fn compare(world: &World, helm: &Path, arguments: &[&str], has_org: bool) -> Result<&'static str, String> {
    let with_helm = || {
        if has_org {
            return helm_template(world, helm, arguments);
        }
        run(world.command(helm).args(["template", "rel"]).args(arguments), "")
    };
    let theirs = with_helm();
    let ours = if has_org { template(world, arguments) } else { template_without_org(world, arguments) };
    match (theirs.code, ours.code) {
        (0, 0) if theirs.stdout == ours.stdout => return Ok("equal"),
        (0, 0) => {}
        (1, 2) => return Ok("refused by both"),
        _ => return Err(format!("Helm says {:?}, and we {:?}", theirs.stderr, ours.stderr)),
    }
    let (first, mut is_random) = (&theirs.stdout, false);
    let (theirs, ours) = (lines(first), lines(&ours.stdout));
    let mut differing: Vec<usize> = (0..theirs.len().min(ours.len())).filter(|at| theirs[*at] != ours[*at]).collect();
    // Go walks a map in a random order, which may well be the same twice.
    for _ in 0..20 {
        if differing.is_empty() && is_random {
            break;
        }
        let again = with_helm().stdout;
        is_random |= again != *first;
        let again = lines(&again);
        differing.retain(|at| again.get(*at) == Some(&theirs[*at]));
    }
    match differing.first() {
        Some(&at) => Err(format!("Helm prints {:?}, and we {:?}", theirs[at], ours[at])),
        None if theirs.len() != ours.len() || !is_random => {
            Err("the outputs differ in length, or inside a key".to_owned())
        }
        None => Ok("equal but for random lines"),
    }
}

/// Without the insides of PEM blocks, whose number of lines is random too.
fn lines(output: &str) -> Vec<String> {
    let (mut lines, mut is_inside) = (Vec::new(), false);
    for line in output.split('\n') {
        is_inside &= line.trim().chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c));
        if !is_inside {
            lines.push(line.to_owned());
        }
        is_inside |= line.trim().starts_with("-----BEGIN ");
    }
    lines
}
