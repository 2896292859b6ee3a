//! The validating webhook's answers.

use aileron_lint::INVALID_RESOURCE;
use aileron_manifest::read::{Unread, read_object};
use aileron_model::link::ResourceId;
use aileron_policy::Action;
use aileron_protocol::operator::{self, Admission, AdmissionResponse};
use aileron_protocol::policy::{Body, Definition, Storage};
use aileron_protocol::{Host, HostError, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::meta::ObjectMeta;
use crate::validation::{Validation, ValidationConfig};

/// Judges a Control Plane resource. A change to metadata or tags alone, such as a finalizer or a `keep`, is only
/// refused if it brings a new error: an object that was let in while the webhook was away must stay manageable.
pub async fn admit(host: &Host, body: &[u8], config: operator::ValidationConfig) -> Result<Admission, HostError> {
    let mut config = ValidationConfig::read(config)?;
    let Some(review) = Review::read(body) else { return Ok(Admission::NotAReview) };
    let validation = match review.written() {
        Some(_) if config.namespace_config.is_unknown => return Ok(Admission::Loading),
        Some(object) => validate(host, object, &mut config, 0).await?,
        None => Validation::default(),
    };
    let [mut errors, mut warnings, audits] =
        [Action::Deny, Action::Warn, Action::Audit].map(|action| validation.lines(action));
    if let Some(old) = review.with_same_content().filter(|_| !errors.is_empty() || !warnings.is_empty()) {
        let before = validate(host, old, &mut config, 1).await?;
        let [old_errors, old_warnings] = [Action::Deny, Action::Warn].map(|action| before.lines(action));
        errors.retain(|error| !old_errors.contains(error));
        warnings.retain(|warning| !old_warnings.contains(warning));
    }
    if validation.is_waiting() && !errors.is_empty() {
        return Ok(Admission::Loading);
    }
    let mut response = review.response(&errors);
    response["warnings"] = warnings.into();
    if !audits.is_empty() {
        response["auditAnnotations"] = json!({"findings": audits.join("\n")});
    }
    Ok(answer(response))
}

/// A Guardrail or Plugin that cannot be loaded stops all that it matches, so one with a plain mistake is not let in.
pub async fn admit_policy(host: &Host, body: &[u8]) -> Result<Admission, HostError> {
    let Some(review) = Review::read(body) else { return Ok(Admission::NotAReview) };
    let errors = match review.written() {
        Some(object) if review.with_same_content().is_none() => mistakes_in(host, object).await?,
        _ => Vec::new(),
    };
    Ok(answer(review.response(&errors)))
}

/// What can be said against a policy without code from elsewhere, which may not be there yet.
async fn mistakes_in(host: &Host, object: &Value) -> Result<Vec<String>, HostError> {
    let mut files = aileron_policy::read(&[Source { name: String::new(), bytes: object.to_string().into() }]);
    match files.definitions.pop() {
        None => Ok(files.problems.into_iter().map(|problem| problem.message).collect()),
        Some(Definition { body: Body::Plugin(plugin), .. }) if plugin.storage != Storage::Builtin => Ok(Vec::new()),
        Some(definition) => host.check_policy(definition).await,
    }
}

fn answer(response: Value) -> Admission {
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response});
    Admission::Answered(AdmissionResponse { allowed: response["allowed"] == true, response: review.to_string() })
}

/// An AdmissionReview.
struct Review(Value);

impl Review {
    /// Reads the body of a request.
    fn read(json: &[u8]) -> Option<Review> {
        let request = serde_json::from_slice::<Value>(json).ok()?.get_mut("request")?.take();
        request["uid"].is_string().then_some(Review(request))
    }

    /// The object to judge. Nothing that is on its way out is refused.
    fn written(&self) -> Option<&Value> {
        let Review(request) = self;
        let is_write = matches!(request["operation"].as_str(), Some("CREATE" | "UPDATE"))
            && request["subResource"].as_str().is_none_or(str::is_empty)
            && !ObjectMeta::of(&request["object"]).is_terminating();
        is_write.then_some(&request["object"])
    }

    /// The object as it was, if only its metadata or tags change.
    fn with_same_content(&self) -> Option<&Value> {
        Some(&self.0["oldObject"]).filter(|old| old.is_object() && content(&self.0["object"]).eq(content(old)))
    }

    /// Allows the write unless there are errors.
    fn response(&self, errors: &[String]) -> Value {
        let allowed = errors.is_empty();
        let mut response = json!({"uid": self.0["uid"], "allowed": allowed});
        if !allowed {
            // kubectl prints the message of a 400 as it is, and of a 422 only its causes.
            response["status"] = json!({"code": 400, "reason": "BadRequest", "message": errors.join("\n")});
        }
        response
    }
}

async fn validate(
    host: &Host,
    object: &Value,
    config: &mut ValidationConfig,
    slot: usize,
) -> Result<Validation, HostError> {
    let pinned = ResourceId::deserialize(&object["status"]["aileron"]["place"]).ok();
    Ok(match read_object(object.to_string().as_bytes(), &config.namespace_config.defaults(pinned.as_ref())) {
        Ok(resource) => {
            let mut validation = Validation::of(host, &resource, config, slot).await?;
            // Something else may be about to fill it.
            if resource.id.kind.has_secret_data && !resource.fields.contains_key("data") {
                validation.lint.push((Action::Warn, "the Secret is not synced until it has data".to_owned()));
            }
            validation
        }
        Err(Unread::Skipped(_)) => Validation::default(),
        Err(Unread::Invalid(cause, partly)) => {
            let mut validation = partly.map(|read| Validation::without_policy(&read, config)).unwrap_or_default();
            // Its place is only a guess.
            validation.grant_violation = None;
            validation.lint.insert(0, (Action::Deny, format!("{cause} [{}]", INVALID_RESOURCE.name)));
            validation
        }
    })
}

fn content(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten().filter(|(key, _)| !["metadata", "tags", "status"].contains(&key.as_str()))
}
