//! Tags with a meaning: directives to Aileron, marks of ownership, and the server's own.

use aileron_model::Object;
use aileron_model::path::{FieldPath, PathError};
use serde_json::Value;

/// The prefix of Aileron's annotations and tags.
pub const PREFIX: &str = "aileron.cpln.io/";
/// `keep` stops a resource from being deleted.
pub const RESOURCE_POLICY: &str = "cpln.io/resource-policy";
/// Fields to leave as they are live.
pub const IGNORE_FIELDS: &str = "aileron.cpln.io/ignore-fields";
/// `true` lets the operator take a resource from another owner, once.
pub const TAKE_OVER: &str = "aileron.cpln.io/take-over";
/// Who manages a resource. The value starts with the version of its format.
pub const OWNER: &str = "aileron.cpln.io/owner";
/// Set to the time, to force a redeploy.
pub const DEPLOY_TIMESTAMP: &str = "cpln/deployTimestamp";
/// The platform's own guard against deletion. Only a manifest that sets it to false lifts it.
pub const PROTECTED: &str = "cpln/protected";
/// The org of a v1 Secret.
pub const ORG: &str = "cpln.io/org";
/// The name in the API, where the Kubernetes object has another.
pub const NAME_REPLACEMENT: &str = "cpln.io/name-replacement";
/// What to copy from the resource's status.
pub const EXPORT: &str = "aileron.cpln.io/export";
/// And where to.
pub const EXPORT_TO: &str = "aileron.cpln.io/export-to";
/// The two ways of saying `keep`.
pub const RESOURCE_POLICIES: [&str; 2] = [RESOURCE_POLICY, HELM_RESOURCE_POLICY];

/// Names the record of the chart's release that a resource belongs to.
pub const HELM_RELEASE: &str = "cpln/release";

pub(crate) const HELM_RESOURCE_POLICY: &str = "helm.sh/resource-policy";
/// The tags by which other tools mark what they manage.
const OTHER_TOOLS: [(&str, &str); 2] = [(HELM_RELEASE, "`cpln helm`"), ("cpln/managedByTerraform", "Terraform")];
/// Prefixes of tags that the server, a tool or a careful person adds. The upstream
/// operator copies two annotations of a Secret.
const BOOKKEEPING: [&str; 16] = [
    DEPLOY_TIMESTAMP,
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
    "cpln/managedByTerraform",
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
    resource.get("tags").and_then(Value::as_object).into_iter().flatten()
}

/// One tag, unless it is absent or null.
pub fn get<'a>(resource: &'a Object, key: &str) -> Option<&'a Value> {
    resource.get("tags")?.get(key).filter(|value| !value.is_null())
}

/// Text as it is, and anything else as JSON.
pub(crate) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Whether it is written as an annotation in the `crd` form and as a tag in the `cpln` form.
pub fn is_directive(key: &str) -> bool {
    let others = [IGNORE_FIELDS, TAKE_OVER, aileron_lint::IGNORE_TAG, EXPORT, EXPORT_TO];
    RESOURCE_POLICIES.iter().chain(&others).chain(&crate::modes::KEYS).any(|directive| *directive == key)
}

/// Whether the server or a tool adds this tag, so that a manifest without it does not ask for its removal.
pub fn is_bookkeeping(key: &str) -> bool {
    BOOKKEEPING.iter().any(|prefix| key.starts_with(prefix))
}

/// Whether the resource must outlive its manifest.
pub fn is_kept(resource: &Object) -> Result<bool, DirectiveError> {
    RESOURCE_POLICIES.into_iter().try_fold(false, |kept, key| match get(resource, key) {
        None => Ok(kept),
        Some(value) if value == "keep" => Ok(true),
        Some(value) => Err(DirectiveError::UnknownPolicy { key, value: value.to_string() }),
    })
}

/// Whether the manifest asks to take the resource from another owner.
pub fn takes_over(resource: &Object) -> Result<bool, DirectiveError> {
    let Some(value) = get(resource, TAKE_OVER) else { return Ok(false) };
    let parsed = value.as_bool().or_else(|| value.as_str()?.parse().ok());
    parsed.ok_or_else(|| DirectiveError::NotABoolean(value.to_string()))
}

/// The fields to leave as they are live.
pub fn ignored_fields(resource: &Object) -> Result<Vec<FieldPath>, DirectiveError> {
    match get(resource, IGNORE_FIELDS) {
        None => Ok(Vec::new()),
        Some(paths) => Ok(FieldPath::parse_list(paths.as_str().ok_or(DirectiveError::PathsNotText)?)?),
    }
}

/// Whether this key is a directive, or was surely meant as one.
pub fn looks_like_directive(key: &str) -> bool {
    const SLIPS: usize = 2;
    let is_near = |policy: &&str| aileron_lint::slips(key, policy, SLIPS).is_some();
    key.starts_with(PREFIX) || RESOURCE_POLICIES.iter().any(is_near)
}

/// Refuses a misspelt directive, which would otherwise be an ordinary tag that protects nothing.
pub fn refuse_unknown_directives(resource: &Object) -> Result<(), DirectiveError> {
    let is_unknown = |key: &&String| looks_like_directive(key) && *key != OWNER && !is_directive(key);
    of(resource).map(|(key, _)| key).find(is_unknown).map_or(Ok(()), |key| Err(DirectiveError::UnknownKey(key.clone())))
}

/// Who is acting, and marks what they write as theirs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// `--release NAME`.
    Release(String),
    /// A Kubernetes object. It goes by name, so that deleting and applying it again makes no new owner.
    Object {
        /// The cluster's id.
        cluster: String,
        /// `NAMESPACE/NAME`.
        object: String,
    },
    /// A chart's release, which marks its resources as `cpln helm` does.
    Helm {
        /// Its name.
        release: String,
        /// The name of the secret that records the revision under way.
        record: String,
    },
}

impl Owner {
    /// The key of its tag.
    pub fn key(&self) -> &'static str {
        if matches!(self, Owner::Helm { .. }) { HELM_RELEASE } else { OWNER }
    }

    /// The value of its tag.
    pub fn tag(&self) -> String {
        match self {
            Owner::Release(name) => format!("v1/release/{name}"),
            Owner::Object { cluster, object } => format!("v1/cluster/{cluster}/{object}"),
            Owner::Helm { record, .. } => record.clone(),
        }
    }

    fn from_tag(tag: &Value) -> Option<Owner> {
        match tag.as_str()?.strip_prefix("v1/")?.split_once('/')? {
            ("release", name) => Some(Owner::Release(name.to_owned())),
            ("cluster", rest) => {
                let (cluster, object) = rest.split_once('/')?;
                Some(Owner::Object { cluster: cluster.to_owned(), object: object.to_owned() })
            }
            _ => None,
        }
    }

    /// Whether `live` carries this owner's tag.
    pub fn owns(&self, live: &Object) -> bool {
        get(live, self.key()).and_then(Value::as_str).is_some_and(|tag| match self {
            Owner::Helm { release, .. } => crate::release::is_record_of(release, tag),
            _ => tag == self.tag(),
        })
    }
}

/// The object in another namespace whose tag `live` carries, in words.
pub(crate) fn owner_next_door(live: &Object, us: &Owner) -> Option<String> {
    let namespace = |object: &str| object.split('/').next().map(str::to_owned);
    match (Owner::from_tag(get(live, OWNER)?)?, us) {
        (Owner::Object { object, .. }, Owner::Object { object: ours, .. }) if namespace(&object) != namespace(ours) => {
            Some(format!("the object {object}"))
        }
        _ => None,
    }
}

/// Who else manages `live`, in words. Another tool's tag does not count when the manifest carries it too.
pub fn other_owner(live: &Object, manifest: &Object, us: Option<&Owner>) -> Option<String> {
    if let Some(tag) = get(live, OWNER) {
        return match (Owner::from_tag(tag), us) {
            (Some(tagged), Some(us)) if tagged == *us => None,
            // Within a cluster the objects settle it among themselves, and the one tagged may be long gone.
            (Some(Owner::Object { cluster, .. }), Some(Owner::Object { cluster: ours, .. })) if cluster == *ours => {
                None
            }
            (Some(Owner::Object { cluster, object }), _) => Some(format!("the object {object} in cluster {cluster}")),
            (Some(Owner::Release(name)), _) => Some(format!("release {name}")),
            _ => Some(format!("the owner {tag}")),
        };
    }
    let is_ours = |key: &str| us.is_some_and(|us| us.key() == key && us.owns(live));
    let marked =
        OTHER_TOOLS.iter().find(|(key, _)| get(live, key).is_some() && get(manifest, key).is_none() && !is_ours(key));
    marked.map(|(_, tool)| (*tool).to_owned())
}

/// Whether another tool marks what it manages with this tag.
pub fn is_other_tools_mark(key: &str) -> bool {
    OTHER_TOOLS.iter().any(|(mark, _)| *mark == key)
}

/// Whether this tag is surely one that a user or a tool set. Any other under `cpln/` may be the server's.
pub fn is_removable(key: &str) -> bool {
    const SWITCHES: [&str; 3] = ["cpln/relax", "cpln/timeoutSecondsOverride", "cpln/routeLimitOverride"];
    !key.starts_with("cpln/") || is_other_tools_mark(key) || SWITCHES.iter().any(|switch| key.starts_with(switch))
}
