//! Each constraint of the platform's validators, with an input that meets it and one that breaks it.
//!
//! In `constraints/*.txt`, `in: MANIFEST` gives the rows below it a manifest with a `$` in it. A row is
//! `LEVEL | CONSTRAINT | ACCEPTED | REFUSED`, and each of the last two takes the place of the `$`. In them, `<3*ab>` is
//! `ababab`, and a `#` in the repeated text is the number of the repeat. A row `out | CONSTRAINT | REASON` is one that
//! lint leaves to the server. `-- --nocapture` prints the counts.

use std::collections::BTreeMap;

use aileron_lint::GROUPS;
use aileron_protocol::Severity;
use aileron_protocol::report::Finding;

use super::{check, job};

fn expand(text: &str) -> String {
    let repeat = text.match_indices('<').find_map(|(start, _)| {
        let (count, rest) = text[start + 1..].split_once('*')?;
        Some((&text[..start], count.parse::<usize>().ok()?, rest.split_once('>')?))
    });
    let Some((before, count, (piece, after))) = repeat else { return text.to_owned() };
    let pieces: String = (1..=count).map(|number| piece.replace('#', &number.to_string())).collect();
    format!("{before}{pieces}{}", expand(after))
}

fn findings(manifest: &str, value: &str) -> Vec<Finding> {
    let checked = check(job(manifest.replacen('$', &expand(value), 1), "unresolved-link=off")).unwrap();
    assert!(checked.resources > 0 || !checked.findings.is_empty(), "no resource in {manifest}");
    let runtime = GROUPS.iter().find(|group| group.name == "runtime").unwrap().rules;
    checked.findings.into_iter().filter(|it| runtime.iter().all(|rule| rule.name != it.rule)).collect()
}

/// What is wrong with a row, if anything.
fn fault(manifest: &str, level: Severity, accepted: &str, refused: &str) -> Option<String> {
    let (accepted, refused) = (findings(manifest, accepted), findings(manifest, refused));
    let said =
        |findings: &[Finding]| findings.iter().map(|it| format!("[{}] {}", it.rule, it.message)).collect::<Vec<_>>();
    let is_unsound = |it: &Finding| it.severity == Severity::Error || it.rule == "unknown-field";
    if accepted.iter().any(is_unsound) {
        return Some(format!("the accepted input has {:?}", said(&accepted)));
    }
    let is_new = |it: &&Finding| !accepted.iter().any(|other| (&other.rule, &other.path) == (&it.rule, &it.path));
    let worst = refused.iter().filter(is_new).map(|it| it.severity).max_by_key(|it| *it == Severity::Error);
    let is_unread = refused.iter().any(|it| it.rule == "invalid-syntax");
    (worst != Some(level) || is_unread).then(|| format!("the refused input has {:?}", said(&refused)))
}

#[test]
fn every_constraint_accepts_one_input_and_refuses_the_other() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/lint/constraints");
    let (mut counts, mut wrong) = (BTreeMap::<(String, String), usize>::new(), Vec::new());
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let (text, file) = (std::fs::read_to_string(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        let mut manifest = "";
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
            if let Some(text) = line.strip_prefix("in: ") {
                manifest = text;
                continue;
            }
            let row: Vec<&str> = line.split(" | ").collect();
            let fault = match row[..] {
                ["error", _, accepted, refused] => fault(manifest, Severity::Error, accepted, refused),
                ["warning", _, accepted, refused] => fault(manifest, Severity::Warning, accepted, refused),
                ["out", _, _] => None,
                _ => Some("not a row".to_owned()),
            };
            wrong.extend(fault.map(|fault| format!("{file}:{number}: {fault}")));
            for file in [file, "all"] {
                *counts.entry((file.to_owned(), row[0].to_owned())).or_default() += 1;
            }
        }
    }
    for ((file, level), count) in &counts {
        println!("{file} {level} {count}");
    }
    assert!(!counts.is_empty() && wrong.is_empty(), "{}", wrong.join("\n"));
}
