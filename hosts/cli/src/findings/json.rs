//! `-o json`.

use aileron_runtime::wit::report::Finding;
use serde_json::{Value, json};

pub fn write(findings: &[Finding]) -> String {
    let entry = |finding: &Finding| {
        json!({
            "rule": finding.rule,
            "severity": super::severity(finding),
            "message": finding.message,
            "help": finding.help,
            "file": finding.origin.file,
            "line": finding.origin.position.line,
            "column": finding.origin.position.column,
            "resource": finding.resource,
            "path": finding.path,
            "fixable": finding.fixable,
        })
    };
    format!("{:#}\n", findings.iter().map(entry).collect::<Value>())
}
