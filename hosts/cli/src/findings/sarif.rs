//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;
use std::path::Path;

use aileron_runtime::wit::report::Finding;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn write(findings: &[Finding]) -> String {
    let firsts: BTreeMap<&str, &Finding> = findings.iter().map(|finding| (finding.rule.as_str(), finding)).collect();
    let rule = |(name, finding): (&&str, &&Finding)| {
        let help = if name.starts_with("convert/") {
            "docs/convert.md says more.".to_owned()
        } else if super::is_from_policy(finding) {
            "Its policy file says more.".to_owned()
        } else {
            format!("`aileron explain {name}` says more.")
        };
        json!({"id": name, "shortDescription": {"text": text(&finding.summary)}, "help": {"text": help}})
    };
    let driver = json!({
        "name": "aileron",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": firsts.iter().map(rule).collect::<Value>(),
    });
    let results: Value = findings.iter().map(result).collect();
    let run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn result(finding: &Finding) -> Value {
    let origin = &finding.origin;
    let mut region = json!({"startLine": origin.position.line, "startColumn": origin.position.column});
    if finding.end_column > origin.position.column {
        region["endColumn"] = finding.end_column.into();
    }
    json!({
        "ruleId": finding.rule,
        "level": super::severity(finding),
        "message": {"text": text(&super::message_and_help(finding))},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&origin.file)}, "region": region}}],
    })
}

/// In a message, braces mark arguments and brackets mark links.
fn text(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
    if Path::new(file).is_absolute() { format!("file:///{}", escaped.trim_start_matches('/')) } else { escaped }
}
