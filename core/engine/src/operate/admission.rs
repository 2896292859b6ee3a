//! Lint's verdict on one Kubernetes object, for the validating webhook and for reconciling alike.

use aileron_lint::{Finding, INVALID_RESOURCE, Level, Settings, Subject, check_alone};
use serde_json::{Value, json};

use crate::read::{Unread, read_object};
use crate::resource::Resource;

/// What is wrong with a resource, one line each.
#[derive(Default)]
pub(super) struct Verdict {
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

/// The answer to an admission request.
#[derive(Debug)]
pub struct Admission {
    /// Whether the write may go ahead.
    pub allowed: bool,
    /// The AdmissionReview to send back.
    pub response: Value,
}

pub(super) fn verdict(resource: &Resource, settings: &Settings) -> Verdict {
    let subject = Subject { id: &resource.id, fields: &resource.fields, document: None, is_kubernetes: true, settings };
    let mut verdict = Verdict::default();
    for Finding { rule, level, message, help, path, .. } in check_alone(subject) {
        let place = if path.0.is_empty() { String::new() } else { format!("{path}: ") };
        // Kubernetes drops a warning that holds a control character.
        let line = format!("{place}{message}; {help} [{}]", rule.name).replace(char::is_control, " ");
        if level == Level::Error { verdict.errors.push(line) } else { verdict.warnings.push(line) }
    }
    verdict
}

/// Answers an AdmissionReview; `None` if that is not what the JSON is.
///
/// Nothing that is on its way out is refused. Nor is a change to metadata or tags alone, such as a finalizer or a
/// `keep`, unless it brings a new error: an object that was let in while the webhook was away must stay manageable.
pub fn review(json: &[u8], settings: &Settings) -> Option<Admission> {
    let review: Value = serde_json::from_slice(json).ok()?;
    let request = &review["request"];
    let (uid, object, old) = (request["uid"].as_str()?, &request["object"], &request["oldObject"]);
    let is_write = matches!(request["operation"].as_str(), Some("CREATE" | "UPDATE"))
        && request["subResource"].as_str().is_none_or(str::is_empty)
        && !object["metadata"]["deletionTimestamp"].is_string();

    let mut verdict = if is_write { judge(object, settings) } else { Verdict::default() };
    if is_write && old.is_object() && content(object).eq(content(old)) {
        let before = judge(old, settings);
        verdict.errors.retain(|error| !before.errors.contains(error));
        verdict.warnings.retain(|warning| !before.warnings.contains(warning));
    }
    let allowed = verdict.errors.is_empty();
    let mut response = json!({"uid": uid, "allowed": allowed, "warnings": verdict.warnings});
    if !allowed {
        // kubectl prints the message of a 400 as it is, and of a 422 only its causes.
        response["status"] = json!({"code": 400, "reason": "BadRequest", "message": verdict.errors.join("\n")});
    }
    let response = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
    Some(Admission { allowed, response })
}

fn judge(object: &Value, settings: &Settings) -> Verdict {
    match read_object(object.to_string().as_bytes()) {
        Ok(resource) => {
            let mut verdict = verdict(&resource, settings);
            // Something else may be about to fill it.
            if resource.id.kind.has_secret_data && !resource.fields.contains_key("data") {
                verdict.warnings.push("the Secret is not synced until it has data".to_owned());
            }
            verdict
        }
        Err(Unread::Skipped(_)) => Verdict::default(),
        Err(Unread::Invalid(cause, partly)) => {
            let mut verdict = partly.map(|resource| verdict(&resource, settings)).unwrap_or_default();
            verdict.errors.insert(0, format!("{cause} [{}]", INVALID_RESOURCE.name));
            verdict
        }
    }
}

fn content(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten().filter(|(key, _)| !["metadata", "tags", "status"].contains(&key.as_str()))
}
