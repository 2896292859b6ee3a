//! The validating webhook's answers.

use aileron_lint::INVALID_RESOURCE;
use aileron_manifest::json::text;
use aileron_manifest::read::{Unread, read_object};
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_policy::Action;
use aileron_protocol::operator::{self, Admission, AdmissionResponse};
use aileron_protocol::policy::{Body, Definition, Storage};
use aileron_protocol::{Host, HostError, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::blueprint::spec::Blueprint;
use crate::meta::ObjectMeta;
use crate::parse;
use crate::scale_down::{Scale, adds_no_denial};
use crate::tenancy::check;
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
    } else if let Some(denials) = validation.denials()
        && scales_down(host, &review, &denials, &mut config).await?
    {
        warnings.append(&mut errors);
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

/// Whether the write only suspends or scales down a workload that was denied already.
async fn scales_down(
    host: &Host,
    Review(request): &Review,
    denials: &[String],
    config: &mut ValidationConfig,
) -> Result<bool, HostError> {
    let [Ok(old), Ok(new)] = ["oldObject", "object"].map(|key| read(&request[key], config)) else { return Ok(false) };
    let [(old_scale, old_rest), (scale, rest)] = [&old, &new].map(Scale::split);
    if (old_rest.id, old_rest.fields) != (rest.id, rest.fields) || !scale.is_within(&old_scale, new.id.kind) {
        return Ok(false);
    }
    Ok(adds_no_denial(&Validation::of(host, &old, config, 1).await?.denials().unwrap_or_default(), denials))
}

/// Judges one of Aileron's cluster-scoped kinds. A mistake there holds up many objects, so a plain one is not let in.
pub async fn admit_policy(host: &Host, body: &[u8], providers: &[String]) -> Result<Admission, HostError> {
    let Some(review) = Review::read(body) else { return Ok(Admission::NotAReview) };
    let Some(object) = review.written().filter(|_| review.with_same_content().is_none()) else {
        return Ok(answer(review.response(&[])));
    };
    let errors = match text(&object["kind"]) {
        "ProviderConfig" => Vec::from_iter(check::mistake_in(object)),
        "Blueprint" => Vec::from_iter(Blueprint::read(object).err()),
        _ => mistakes_in(host, object).await?,
    };
    let mut response = review.response(&errors);
    let others = providers.iter().map(|json| parse(json, "a ProviderConfig")).collect::<Result<Vec<Value>, _>>()?;
    if let Some(overlap) = check::overlap(object, &others) {
        response["warnings"] = json!([overlap]);
    }
    Ok(answer(response))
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

fn read(object: &Value, config: &ValidationConfig) -> Result<Resource, Unread> {
    let pinned = ResourceId::deserialize(&object["status"]["aileron"]["place"]).ok();
    read_object(object.to_string().as_bytes(), &config.namespace_config.defaults(pinned.as_ref()))
}

async fn validate(
    host: &Host,
    object: &Value,
    config: &mut ValidationConfig,
    slot: usize,
) -> Result<Validation, HostError> {
    Ok(match read(object, config) {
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
