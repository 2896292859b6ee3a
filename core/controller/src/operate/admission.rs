//! The validating webhook's answers.

use aileron_lint::INVALID_RESOURCE;
use aileron_model::link::ResourceId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::judgement::{Judgement, Standards};
use aileron_manifest::read::{Unread, read_object};
use aileron_policy::Action;
use aileron_protocol::policy::Call;

/// The answer to an admission request.
#[derive(Debug)]
pub struct Admission {
    /// Whether the write may go ahead.
    pub allowed: bool,
    /// The AdmissionReview to send back.
    pub response: Value,
}

/// Why there is no answer.
#[derive(Debug, PartialEq, Eq)]
pub enum Unanswered {
    /// The JSON is not an AdmissionReview.
    NotAReview,
    /// A policy that matches is still being loaded.
    Loading,
    /// The answers to these are needed first.
    Calls(Vec<Call>),
}

/// An AdmissionReview.
pub struct Review(Value);

impl Review {
    /// Reads the body of a request.
    pub fn read(json: &[u8]) -> Result<Review, Unanswered> {
        let request = serde_json::from_slice::<Value>(json).ok().and_then(|mut it| Some(it.get_mut("request")?.take()));
        request.filter(|request| request["uid"].is_string()).map(Review).ok_or(Unanswered::NotAReview)
    }

    /// The object to judge. Nothing that is on its way out is refused.
    pub fn written(&self) -> Option<&Value> {
        let Review(request) = self;
        let is_write = matches!(request["operation"].as_str(), Some("CREATE" | "UPDATE"))
            && request["subResource"].as_str().is_none_or(str::is_empty)
            && !request["object"]["metadata"]["deletionTimestamp"].is_string();
        is_write.then_some(&request["object"])
    }

    /// The object as it was, if only its metadata or tags change.
    pub fn with_same_content(&self) -> Option<&Value> {
        Some(&self.0["oldObject"]).filter(|old| old.is_object() && content(&self.0["object"]).eq(content(old)))
    }

    /// Judges a Control Plane resource. A change to metadata or tags alone, such as a finalizer or a `keep`, is only
    /// refused if it brings a new error: an object that was let in while the webhook was away must stay manageable.
    pub fn judge(&self, standards: &Standards) -> Result<Admission, Unanswered> {
        let judgement = self.written().map_or(Ok(Judgement::default()), |object| judge(object, standards, 0))?;
        let [mut errors, mut warnings, audits] =
            [Action::Deny, Action::Warn, Action::Audit].map(|it| judgement.lines(it));
        if let Some(old) = self.with_same_content().filter(|_| !errors.is_empty() || !warnings.is_empty()) {
            let before = judge(old, standards, 1)?;
            let [old_errors, old_warnings] = [Action::Deny, Action::Warn].map(|action| before.lines(action));
            errors.retain(|error| !old_errors.contains(error));
            warnings.retain(|warning| !old_warnings.contains(warning));
        }
        if judgement.is_waiting() && !errors.is_empty() {
            return Err(Unanswered::Loading);
        }
        let mut admission = self.answer(&errors);
        admission.response["response"]["warnings"] = warnings.into();
        if !audits.is_empty() {
            admission.response["response"]["auditAnnotations"] = json!({"findings": audits.join("\n")});
        }
        Ok(admission)
    }

    /// Allows the write unless there are errors.
    pub fn answer(&self, errors: &[String]) -> Admission {
        let allowed = errors.is_empty();
        let mut response = json!({"uid": self.0["uid"], "allowed": allowed});
        if !allowed {
            // kubectl prints the message of a 400 as it is, and of a 422 only its causes.
            response["status"] = json!({"code": 400, "reason": "BadRequest", "message": errors.join("\n")});
        }
        let response = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
        Admission { allowed, response }
    }
}

fn judge(object: &Value, standards: &Standards, slot: usize) -> Result<Judgement, Unanswered> {
    if standards.precinct.is_unknown {
        return Err(Unanswered::Loading);
    }
    let pinned = ResourceId::deserialize(&object["status"]["aileron"]["place"]).ok();
    Ok(match read_object(object.to_string().as_bytes(), &standards.precinct.defaults(pinned.as_ref())) {
        Ok(resource) => {
            let mut judgement = Judgement::of(&resource, standards, slot).map_err(Unanswered::Calls)?;
            // Something else may be about to fill it.
            if resource.id.kind.has_secret_data && !resource.fields.contains_key("data") {
                judgement.lint.push((Action::Warn, "the Secret is not synced until it has data".to_owned()));
            }
            judgement
        }
        Err(Unread::Skipped(_)) => Judgement::default(),
        Err(Unread::Invalid(cause, partly)) => {
            let mut judgement =
                partly.map(|it| Judgement::without_policy(&it, standards).without_trespass()).unwrap_or_default();
            judgement.lint.insert(0, (Action::Deny, format!("{cause} [{}]", INVALID_RESOURCE.name)));
            judgement
        }
    })
}

fn content(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten().filter(|(key, _)| !["metadata", "tags", "status"].contains(&key.as_str()))
}
