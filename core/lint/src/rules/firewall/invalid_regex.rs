use aileron_regex::{Error, ErrorKind, Regex};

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
    check: Check::Field(Selector::Text, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some(text) = visit.at.text() else { return };
    if !(KEYS.contains(&visit.key) || visit.key.ends_with("Drop")) || !visit.is_known() {
        return;
    }
    let Some(cause) = Regex::without_tables(text).err().as_ref().and_then(cause) else { return };
    // A header's value may be a credential, so it is not quoted.
    let help = "write a regular expression, in which `.*` matches anything";
    report.add(visit.at, format!("{} is not a valid pattern: {cause}", visit.subject()), help);
}

/// RE2 for other languages than Go knows a few more escapes and names, so only what all refuse counts.
fn cause(Error { kind, part }: &Error) -> Option<&'static str> {
    Some(match kind {
        _ if ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|start| part.starts_with(start))
            && matches!(kind, ErrorKind::InvalidFlags | ErrorKind::InvalidName) =>
        {
            "RE2 has no look-around"
        }
        ErrorKind::InvalidEscape if matches!(part.as_bytes(), [_, b'1'..=b'9']) => "RE2 has no back-references",
        ErrorKind::UnclosedGroup | ErrorKind::UnopenedGroup => "its parentheses do not match",
        ErrorKind::UnclosedClass => "a `[` is not closed",
        ErrorKind::InvalidRange if !["\\p", "\\P", "[:"].iter().any(|start| part.starts_with(start)) => {
            "a range runs backwards"
        }
        ErrorKind::InvalidCount => "a count runs backwards, or comes to over 1,000",
        ErrorKind::NothingToRepeat => "a `*`, `+` or `?` follows nothing",
        ErrorKind::RepeatedRepeat => "a `*` or `+` follows another",
        _ => return None,
    })
}
