//! Tags with a meaning: directives to Aileron, what it notes on a resource, and the server's own.

use aileron_model::path::{FieldPath, PathError};
use aileron_model::{Object, lookup};
use serde_json::Value;

/// The prefix of Aileron's annotations and tags.
pub const PREFIX: &str = "aileron.cpln.io/";
/// `keep` stops a resource from being deleted.
pub const RESOURCE_POLICY: &str = "cpln.io/resource-policy";
/// Fields to leave as they are live.
pub const IGNORE_FIELDS: &str = "aileron.cpln.io/ignore-fields";
/// Fields whose values are secret, as Terraform marks them.
pub const SENSITIVE_FIELDS: &str = "aileron.cpln.io/sensitive-fields";
/// Fields whose values a Terraform plan does not know yet.
pub const UNKNOWN_FIELDS: &str = aileron_lint::UNKNOWN_TAG;
/// `true` lets the operator take a resource from another owner, once.
pub const TAKE_OVER: &str = "aileron.cpln.io/take-over";
/// Who manages a resource. The value starts with the version of its format.
pub const OWNER: &str = "aileron.cpln.io/owner";
/// Where a chart's generated values are in a printed manifest, so that they never replace live ones.
pub const GENERATED: &str = "aileron.cpln.io/generated";
/// A change of this text lets generated values replace the live ones, once.
pub const REGENERATE: &str = "aileron.cpln.io/regenerate";
/// On a new resource, until the value that its creation returned is stored.
pub const UNSAVED: &str = "aileron.cpln.io/unsaved-output";
/// On a volume set, before a number: links to the secrets of the last workload that mounted it.
pub const MOUNTED_WITH: &str = "aileron.cpln.io/mounted-with.";
/// The resource had `keep` before it was adopted or taken over, so its owner does not lift that.
pub const INHERITED_KEEP: &str = "aileron.cpln.io/inherited-keep";
/// On a secret, when its data was last changed. The value starts with the version of its format.
pub const DATA_CHANGED: &str = "aileron.cpln.io/data-changed";
/// On a workload, those times of its secrets when it was last deployed.
pub const DEPLOYED_WITH: &str = "aileron.cpln.io/deployed-with";
/// Set to the time, to force a redeploy.
pub const DEPLOY_TIMESTAMP: &str = "cpln/deployTimestamp";
/// The platform's own guard against deletion. Only a manifest that sets it to false lifts it.
pub(crate) const PROTECTED: &str = "cpln/protected";
/// The org of a v1 Secret.
pub const ORG: &str = "cpln.io/org";
/// The name in the API, where the Kubernetes object has another.
pub const NAME_REPLACEMENT: &str = "cpln.io/name-replacement";
/// The name of a manifest's Kubernetes object, where it is to have another.
pub(crate) const OBJECT_NAME: &str = "aileron.cpln.io/object-name";
/// What to copy from the resource's status.
pub const EXPORT: &str = "aileron.cpln.io/export";
/// And where to.
pub const EXPORT_TO: &str = "aileron.cpln.io/export-to";
/// The two ways of saying `keep`.
pub const RESOURCE_POLICIES: [&str; 2] = [RESOURCE_POLICY, HELM_RESOURCE_POLICY];
/// Says the same as [`OWNER`] to `cpln helm`, by naming one of the release's records.
pub const HELM_RELEASE: &str = "cpln/release";
/// Says the same as [`RESOURCE_POLICY`] to Helm.
pub const HELM_RESOURCE_POLICY: &str = "helm.sh/resource-policy";
pub(crate) const TERRAFORM: &str = "cpln/managedByTerraform";
/// Before the secret's name. Its value can confirm a guess at the secret, so no diff shows it.
pub const SECRET_DIGEST: &str = "cpln/secret:";
/// Which writes may be made.
pub const MANAGEMENT: &str = aileron_lint::MANAGEMENT_TAG;
/// What becomes of a change that something else made.
pub const DRIFT: &str = "aileron.cpln.io/drift";
pub(crate) const ADOPT: &str = "aileron.cpln.io/adopt";
/// How often the operator compares the resource.
pub const INTERVAL: &str = "aileron.cpln.io/interval";
pub(crate) const RECONCILE_NOW: &str = "aileron.cpln.io/reconcile-now";
/// `true` lets a delete past the operator's delete limit.
pub const RELEASE_DELETE: &str = "aileron.cpln.io/release-delete";
/// `true` lets a delete destroy stored data.
pub const DELETE_DATA: &str = "aileron.cpln.io/delete-data";
/// The directives that [`Modes`](crate::modes::Modes) reads.
pub const MODES: [&str; 7] = [MANAGEMENT, DRIFT, ADOPT, INTERVAL, RECONCILE_NOW, RELEASE_DELETE, DELETE_DATA];
/// Prefixes of tags that the server, a tool or a careful person adds. The upstream
/// operator copies two annotations of a Secret.
const BOOKKEEPING: [&str; 21] = [
    DATA_CHANGED,
    DEPLOYED_WITH,
    SECRET_DIGEST,
    DEPLOY_TIMESTAMP,
    MOUNTED_WITH,
    INHERITED_KEEP,
    PROTECTED,
    "cpln/aws",
    "cpln/azure",
    "cpln/docker",
    "cpln/gcp",
    "cpln/tls",
    "cpln/city",
    "cpln/state",
    "cpln/country",
    "cpln/continent",
    "cpln/terraformProviderVersion",
    TERRAFORM,
    HELM_RELEASE,
    ORG,
    NAME_REPLACEMENT,
];

/// A directive that cannot be followed. Guessing could delete or overwrite something, so it stops the action.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum DirectiveError {
    #[error("`{key}` is {value}, but the only value it takes is `keep`; correct it or remove it")]
    UnknownPolicy { key: &'static str, value: String },
    #[error("`{TAKE_OVER}` is {0}, but must be `true` or `false`")]
    NotABoolean(String),
    #[error("`{key}` is {value}, but must be {expected}")]
    BadValue { key: &'static str, value: String, expected: &'static str },
    #[error("`{0}` means nothing to this version of Aileron; check its spelling")]
    UnknownKey(String),
    #[error("`{IGNORE_FIELDS}` must be text, such as `spec.containers[main].image`")]
    PathsNotText,
    #[error("`{IGNORE_FIELDS}` is not a list of field paths: {0}")]
    BadPath(#[from] PathError),
    #[error(
        "`{IGNORE_FIELDS}` names `{0}`, which is neither a known field nor in this manifest. A path looks \
         like `spec.containers[main].image`"
    )]
    UnknownField(FieldPath),
}

impl DirectiveError {
    /// The annotation or tag at fault.
    pub fn key(&self) -> &str {
        match self {
            DirectiveError::UnknownPolicy { key, .. } | DirectiveError::BadValue { key, .. } => key,
            DirectiveError::UnknownKey(key) => key,
            DirectiveError::NotABoolean(_) => TAKE_OVER,
            _ => IGNORE_FIELDS,
        }
    }
}

/// The tags of a manifest or live resource.
pub fn of(resource: &Object) -> impl Iterator<Item = (&String, &Value)> {
    lookup(resource, "tags").and_then(Value::as_object).into_iter().flatten()
}

/// One tag, unless it is absent or null.
pub fn get<'a>(resource: &'a Object, key: &str) -> Option<&'a Value> {
    lookup(lookup(resource, "tags")?.as_object()?, key).filter(|value| !value.is_null())
}

/// Takes out the chosen tags, and `tags` itself if they were its last.
pub fn remove(resource: &mut Object, chosen: impl Fn(&str, &Value) -> bool) -> Object {
    let Some(Value::Object(tags)) = resource.get_mut("tags") else { return Object::new() };
    let removed = take_entries(tags, chosen);
    if tags.is_empty() && !removed.is_empty() {
        resource.shift_remove("tags");
    }
    removed
}

pub(crate) fn take_entries(map: &mut Object, chosen: impl Fn(&str, &Value) -> bool) -> Object {
    let entries = map.iter_mut().filter(|(key, value)| chosen(key, value));
    let taken: Object = entries.map(|(key, value)| (key.clone(), value.take())).collect();
    map.retain(|key, _| !taken.contains_key(key));
    taken
}

/// Text as it is, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether it is written as an annotation in the `crd` form and as a tag in the `cpln` form.
pub(crate) fn is_directive(key: &str) -> bool {
    RESOURCE_POLICIES.contains(&key)
        || MODES.contains(&key)
        || [IGNORE_FIELDS, SENSITIVE_FIELDS, UNKNOWN_FIELDS, GENERATED, REGENERATE].contains(&key)
        || [TAKE_OVER, aileron_lint::IGNORE_TAG, EXPORT, EXPORT_TO, OBJECT_NAME].contains(&key)
}

/// Whether the server or a tool adds this tag, so that a manifest without it does not ask for its removal.
pub fn is_bookkeeping(key: &str) -> bool {
    BOOKKEEPING.iter().any(|prefix| key.starts_with(prefix))
}

/// Whether the resource must outlive its manifest.
pub fn is_kept(resource: &Object) -> Result<bool, DirectiveError> {
    for key in RESOURCE_POLICIES {
        if let Some(value) = get(resource, key).filter(|value| *value != "keep") {
            return Err(DirectiveError::UnknownPolicy { key, value: value.to_string() });
        }
    }
    Ok(RESOURCE_POLICIES.iter().any(|key| get(resource, key).is_some()))
}

/// Whether the manifest asks to take the resource from another owner.
pub fn takes_over(resource: &Object) -> Result<bool, DirectiveError> {
    let Some(value) = get(resource, TAKE_OVER) else { return Ok(false) };
    let parsed = value.as_bool().or_else(|| value.as_str()?.parse().ok());
    parsed.ok_or_else(|| DirectiveError::NotABoolean(value.to_string()))
}

/// The fields to leave as they are live.
pub fn ignored_fields(resource: &Object) -> Result<Vec<FieldPath>, DirectiveError> {
    let Some(paths) = get(resource, IGNORE_FIELDS) else { return Ok(Vec::new()) };
    Ok(FieldPath::parse_list(paths.as_str().ok_or(DirectiveError::PathsNotText)?)?)
}

/// The fields that [`SENSITIVE_FIELDS`] or [`UNKNOWN_FIELDS`] names. Reading refuses what is not a list of paths.
pub fn paths(resource: &Object, key: &'static str) -> Vec<FieldPath> {
    checked_paths(resource, key).unwrap_or_default()
}

pub(crate) fn checked_paths(resource: &Object, key: &'static str) -> Result<Vec<FieldPath>, DirectiveError> {
    let Some(value) = get(resource, key) else { return Ok(Vec::new()) };
    let paths = value.as_str().and_then(|text| FieldPath::parse_list(text).ok());
    paths.ok_or_else(|| DirectiveError::BadValue { key, value: value.to_string(), expected: "a list of field paths" })
}

/// Whether this key is a directive, or was surely meant as one.
pub fn looks_like_directive(key: &str) -> bool {
    const SLIPS: usize = 2;
    let is_near = |policy: &&str| aileron_lint::edit_distance(key, policy, SLIPS).is_some();
    key.starts_with(PREFIX) || RESOURCE_POLICIES.iter().any(is_near)
}

/// Refuses a misspelt directive, which would otherwise be an ordinary tag that protects nothing.
pub fn refuse_unknown_directives(resource: &Object) -> Result<(), DirectiveError> {
    // A manifest that was dumped from a live resource has what Aileron noted there.
    let is_note = |key: &str| {
        [OWNER, UNSAVED, INHERITED_KEEP, DATA_CHANGED, DEPLOYED_WITH].contains(&key) || key.starts_with(MOUNTED_WITH)
    };
    match of(resource).find(|(key, _)| looks_like_directive(key) && !is_note(key) && !is_directive(key)) {
        Some((key, _)) => Err(DirectiveError::UnknownKey(key.clone())),
        None => Ok(()),
    }
}

/// Whether the platform's own guard against deletion is on.
pub fn is_protected(resource: &Object) -> bool {
    get(resource, PROTECTED).is_some_and(|tag| tag == true || tag == "true")
}

/// Kept or protected. A misspelt `keep` counts, since that stops a delete too.
pub fn is_undeletable(fields: &Object) -> bool {
    is_kept(fields) != Ok(false) || is_protected(fields)
}
