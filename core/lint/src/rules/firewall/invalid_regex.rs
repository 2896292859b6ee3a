use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::ParserBuilder;

use crate::prelude::*;

const KEYS: [&str; 8] = [
    "regex",
    "hostRegex",
    "allowedValues",
    "blockedValues",
    "dropMetrics",
    "includeNamespaces",
    "excludeNamespaces",
    "retainLabels",
];

pub static RULE: Rule = Rule {
    name: "invalid-regex",
    level: Level::Error,
    kinds: &["workload", "domain", "mk8s"],
    summary: "A pattern is not valid RE2.",
    reason: "The platform refuses it. RE2 has no look-around and no back-references.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes: [{regex: '/(?!admin).*', workloadLink: //gvc/prod/workload/api}]
",
        change: ("(?!admin)", "api"),
    },
    check: Check::Field(Selector::Any, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some(text) = visit.at.text() else { return };
    // Inside `\Q`, which this parser lacks, anything goes.
    if !(KEYS.contains(&visit.key) || visit.key.ends_with("Drop")) || !visit.is_known() || text.contains("\\Q") {
        return;
    }
    // The dialects differ in corners, so only what both refuse counts.
    let cause = match ParserBuilder::new().octal(true).build().parse(text).as_ref().map_err(|error| error.kind()) {
        Err(ErrorKind::UnsupportedLookAround) => "RE2 has no look-around",
        Err(ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened) => "its parentheses do not match",
        Err(ErrorKind::ClassUnclosed) if !text.contains(']') => "a `[` is not closed",
        Err(ErrorKind::ClassRangeInvalid | ErrorKind::RepetitionCountInvalid) => "a range runs backwards",
        Err(ErrorKind::RepetitionMissing) if !text.contains('{') => "a `*`, `+` or `?` follows nothing",
        Ok(_) if has_back_reference(text) => "RE2 has no back-references",
        _ => return,
    };
    // A header's value may be a credential, so it is not quoted.
    let help = "write a regular expression, in which `.*` matches anything";
    report.add(visit.at, format!("{} is not a valid pattern: {cause}", visit.subject()), help);
}

/// A backslash and one digit. With more digits it is a character's octal code.
fn has_back_reference(pattern: &str) -> bool {
    pattern.replace("\\\\", "").split('\\').skip(1).any(|rest| {
        rest.starts_with(|c: char| ('1'..='9').contains(&c)) && !rest[1..].starts_with(|c: char| c.is_ascii_digit())
    })
}
