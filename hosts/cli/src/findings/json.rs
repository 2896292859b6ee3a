//! `-o json`.

use aileron_runtime::wit::report::Finding;
use serde::Serialize;

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    file: &'a str,
    line: u32,
    column: u32,
    resource: Option<&'a str>,
    path: &'a str,
    fixable: bool,
}

pub fn write(findings: &[Finding]) -> String {
    serde_json::to_string_pretty(&Vec::from_iter(findings.iter().map(entry))).unwrap_or_default() + "\n"
}

fn entry(finding: &Finding) -> Entry<'_> {
    Entry {
        rule: &finding.rule,
        severity: super::severity(finding),
        message: &finding.message,
        help: finding.help.as_deref(),
        file: &finding.origin.file,
        line: finding.origin.position.line,
        column: finding.origin.position.column,
        resource: finding.resource.as_deref(),
        path: &finding.path,
        fixable: finding.fixable,
    }
}
