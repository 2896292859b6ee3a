use crate::prelude::*;
use crate::spelling::suggestion;

/// What a variable can read as `cpln://reference/FIELD`.
pub const REPLICA_FIELDS: [&str; 6] =
    ["metadata.name", "metadata.namespace", "spec.nodeName", "status.hostIP", "status.podIP", "status.podIPs"];

pub static RULE: Rule = Rule {
    name: "invalid-uri",
    level: Level::Error,
    kinds: &["workload", "gvc"],
    summary: "A variable or volume refers to something in a form that the platform does not take.",
    reason: "A value that starts with `cpln://` names a secret, or one of six fields of the replica. A volume is a \
             volume set, a secret, a whole bucket, container or share, or scratch space.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', volumes: [{uri: 's3://assets/images', path: /images}]}]
",
        change: ("assets/images", "assets"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    // Neither is quoted, since what only looks like a reference may be a credential.
    for value in manifest.variables().map(|variable| variable.get("value")) {
        if let Some(help) = value.text().and_then(variable_fault) {
            report.add(value, "the value is not a reference that a variable can hold", help);
        }
    }
    for uri in manifest.volumes().map(|volume| volume.get("uri")) {
        if let Some(help) = uri.text().filter(|text| !text.is_empty()).and_then(volume_fault) {
            report.add(uri, "`uri` is not something that can be mounted", help);
        }
    }
}

/// The help for a value that is a faulty reference.
fn variable_fault(value: &str) -> Option<String> {
    match split_reference(value.strip_prefix("cpln://")?) {
        Some(("secret", target)) if is_name(target.split('.').next().unwrap_or_default()) => None,
        Some(("secret", _)) => {
            Some("write a secret's name in lower-case letters, digits and `-`, then any `.KEY`".into())
        }
        Some(("reference", field)) if REPLICA_FIELDS.contains(&field) => None,
        Some(("reference", field)) => Some(suggestion(field, &REPLICA_FIELDS)),
        _ => Some("write `cpln://secret/NAME.KEY` or `cpln://reference/FIELD`".into()),
    }
}

/// The help for a faulty URI.
fn volume_fault(uri: &str) -> Option<&'static str> {
    let (scheme, rest) = uri.split_once("://").unwrap_or_default();
    let depth = rest.trim_end_matches('/').split('/').count();
    let (is_valid, help) = match scheme {
        "cpln" => (
            matches!(split_reference(rest), Some(("secret" | "volumeset", _))),
            "write `cpln://volumeset/NAME` or `cpln://secret/NAME`",
        ),
        "s3" | "gs" => (depth == 1, "name a whole bucket, with no path in it"),
        "azureblob" => (depth <= 2, "write `azureblob://ACCOUNT/CONTAINER`"),
        "azurefs" => (depth == 2, "write `azurefs://ACCOUNT/SHARE`"),
        "scratch" => (depth == 1, "write `scratch://NAME`"),
        "k8s" => (rest.split('/').next() == Some("secret"), "write `k8s://secret/NAME`"),
        _ => {
            (false, "start it with `cpln://`, `scratch://`, `s3://`, `gs://`, `azureblob://`, `azurefs://` or `k8s://`")
        }
    };
    (!is_valid || rest.is_empty()).then_some(help)
}

/// The sort and the target in what follows `cpln://`. The platform reads no further.
fn split_reference(reference: &str) -> Option<(&str, &str)> {
    let mut parts = reference.split('/');
    let (sort, target) = parts.next().zip(parts.next())?;
    (!target.is_empty() && !reference.ends_with(' ')).then_some((sort, target))
}

fn is_name(text: &str) -> bool {
    text.len() <= 64
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
