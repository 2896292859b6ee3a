use crate::manifest::IGNORE_TAG;
use crate::prelude::*;
use crate::rules::{is_rule_or_group, rule_suggestion};

pub static RULE: Rule = Rule {
    name: "unknown-rule",
    level: Level::Warning,
    kinds: &[],
    summary: "A suppression names no rule.",
    reason: "It suppresses nothing. This is only a warning, since a later version may have the rule.",
    example: Example {
        wrong: "
kind: agent
name: office
tags: {aileron.cpln.io/lint-ignore: unresolved-links}
",
        change: ("unresolved-links", "unresolved-link"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let tag = manifest.tag(IGNORE_TAG);
    if tag.exists() && tag.text().is_none() {
        report.add(tag, format!("`{IGNORE_TAG}` must be text"), "write the rules' names with commas between them");
    }
    for name in manifest.ignored_names().filter(|name| !is_rule_or_group(name)) {
        report.add(tag, format!("{} is neither a rule nor a group", Quoted(name)), rule_suggestion(name));
    }
}
