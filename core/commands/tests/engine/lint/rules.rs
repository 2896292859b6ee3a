//! `UPDATE_EXPECT=1 cargo test -p aileron-commands` rewrites the snapshots.

use std::collections::HashSet;
use std::fmt::Write;

use aileron_lint::{GROUPS, all_rules};
use aileron_protocol::Severity;
use expect_test::expect_file;

use super::{Checked, check, in_project, job, marked};

const PROJECT: &str = "lint: {quotas: {agent: 1}}";

fn with_rules(text: &str, rules: &str) -> Checked {
    check(in_project(PROJECT, job(text, rules))).unwrap()
}

fn snapshot(checked: &Checked) -> String {
    let mut text = String::new();
    for it in &checked.findings {
        let (place, help) = (it.origin.position, it.help.as_deref().unwrap_or("(none)"));
        writeln!(text, "  {}:{} {:?} {} at `{}`", place.line, place.column, it.severity, it.rule, it.path).unwrap();
        writeln!(text, "    {}\n    help: {help}\n    | {}", it.message, marked(it)).unwrap();
    }
    if text.is_empty() { "  nothing\n".to_owned() } else { text.replace(" Severity::", " ") }
}

#[test]
fn every_rule_fires_on_its_example_and_not_on_the_near_miss() {
    for group in &GROUPS {
        let mut text = String::new();
        for rule in group.rules {
            let level = if rule.level == aileron_lint::Level::Error { "error" } else { "warning" };
            let alone = format!("all=off,{}={level}", rule.name);
            let (firing, near_miss) = (with_rules(rule.example.mistaken(), &alone), rule.example.corrected());
            assert!(
                !firing.findings.is_empty() && firing.findings.iter().all(|finding| finding.rule == rule.name),
                "{}",
                rule.name
            );
            let quiet = with_rules(&near_miss, &alone);
            assert!(quiet.findings.is_empty() && quiet.resources > 0, "{}: {:?}", rule.name, quiet.findings);
            writeln!(text, "{0}, firing\n{1}{0}, near miss\n{2}", rule.name, snapshot(&firing), snapshot(&quiet))
                .unwrap();
        }
        expect_file![format!("snapshots/{}.txt", group.name)].assert_eq(&text);
    }
}

#[test]
fn no_corrected_example_has_an_error() {
    for rule in all_rules() {
        let findings = with_rules(&rule.example.corrected(), "").findings;
        assert!(findings.iter().all(|finding| finding.severity == Severity::Warning), "{}: {findings:?}", rule.name);
    }
}

#[test]
fn rules_and_groups_have_names_of_their_own() {
    let mut names = HashSet::from(["all"]);
    let kinds = aileron_model::kind::KINDS.iter().map(|kind| kind.name);
    for name in all_rules().map(|rule| rule.name).chain(GROUPS.iter().map(|group| group.name)).chain(kinds) {
        assert!(names.insert(name), "{name}");
    }
    assert!(all_rules().flat_map(|rule| rule.kinds).all(|kind| aileron_model::kind::Kind::named(kind).is_some()));
}

/// Each `# case:` in `cases/` is checked by itself, and has exactly the findings that its `# expect:` comments name.
#[test]
fn every_case_has_the_findings_that_it_expects() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/lint/cases");
    let (mut count, mut wrong) = (0, Vec::new());
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        // The cases of other groups are too short to work at run time.
        let rules = match path.file_name().unwrap().to_str().unwrap() {
            "runtime.yaml" => "all=off,runtime=warning",
            "security.yaml" => "security=warning,runtime=off",
            _ => "runtime=off",
        };
        for case in std::fs::read_to_string(&path).unwrap().split("# case: ").skip(1) {
            let (name, text) = case.split_once('\n').unwrap();
            let comments =
                text.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("# expect: ")?.1)));
            let mut expected: Vec<(u32, &str)> =
                comments.flat_map(|(line, rules)| rules.split(", ").map(move |rule| (line, rule))).collect();
            let findings = check(job(text, rules)).unwrap().findings;
            let mut found: Vec<_> =
                findings.iter().map(|finding| (finding.origin.position.line, finding.rule.as_str())).collect();
            expected.sort_unstable();
            found.sort_unstable();
            wrong.extend((found != expected).then(|| format!("{name}: expected {expected:?}, found {found:?}")));
            count += 1;
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{wrong:#?}");
}
