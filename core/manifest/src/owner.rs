//! Who manages a resource, as its tags show to everyone.

use aileron_model::Object;
use serde_json::Value;

use crate::release_names;
use crate::tags::{self, HELM_RELEASE, OWNER, TERRAFORM};

/// The tags by which Aileron and other tools mark what they manage.
pub const MARKS: [&str; 3] = [OWNER, HELM_RELEASE, TERRAFORM];

/// Who is acting, and marks what they write as theirs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Owner {
    /// A release, of a chart or of manifests.
    Release {
        name: String,
        /// The secret that records the revision under way, if it has a history.
        record: Option<String>,
    },
    /// A Kubernetes object. It goes by name, so that deleting and applying it again makes no new owner.
    Object {
        cluster: String,
        /// `NAMESPACE/NAME`.
        object: String,
    },
}

impl Owner {
    /// A release, with no revision under way.
    pub fn release(name: &str) -> Owner {
        Owner::Release { name: name.to_owned(), record: None }
    }

    /// The value of its tag.
    pub fn tag(&self) -> String {
        match self {
            Owner::Release { name, .. } => format!("v1/release/{name}"),
            Owner::Object { cluster, object } => format!("v1/cluster/{cluster}/{object}"),
        }
    }

    /// The tags that it writes.
    pub fn marks(&self) -> Object {
        let mut marks = Object::from_iter([(OWNER.to_owned(), self.tag().into())]);
        if let Owner::Release { record: Some(record), .. } = self {
            marks.insert(HELM_RELEASE.to_owned(), record.as_str().into());
        }
        marks
    }

    /// The one that a tag names.
    pub fn from_tag(tag: &Value) -> Option<Owner> {
        match tag.as_str()?.strip_prefix("v1/")?.split_once('/')? {
            ("release", name) => Some(Owner::release(name)),
            ("cluster", rest) => {
                let (cluster, object) = rest.split_once('/')?;
                Some(Owner::Object { cluster: cluster.to_owned(), object: object.to_owned() })
            }
            _ => None,
        }
    }

    /// Whether `live` carries this owner's tag. What `cpln helm` wrote last has only that tool's.
    pub fn owns(&self, live: &Object) -> bool {
        let record = tags::get(live, HELM_RELEASE).and_then(Value::as_str);
        match (tags::get(live, OWNER), self) {
            (Some(tag), _) => *tag == self.tag(),
            (None, Owner::Release { name, .. }) => record.is_some_and(|tag| release_names::is_record_of(name, tag)),
            (None, Owner::Object { .. }) => false,
        }
    }
}

/// Whether any release or object has tagged it.
pub fn is_marked(live: &Object) -> bool {
    tags::get(live, OWNER).is_some()
}

/// The object in another namespace whose tag `live` carries, in words.
pub fn owner_in_other_namespace(live: &Object, us: &Owner) -> Option<String> {
    let Owner::Object { object: ours, .. } = us else { return None };
    let Owner::Object { object, .. } = Owner::from_tag(tags::get(live, OWNER)?)? else { return None };
    (object.split('/').next() != ours.split('/').next()).then(|| format!("the object {object}"))
}

/// Who else manages `live`, in words. Another tool's tag does not count when the manifest carries it too.
pub fn other(live: &Object, manifest: &Object, us: Option<&Owner>) -> Option<String> {
    let foreign_tag = |key: &str| tags::get(live, key).filter(|_| tags::get(manifest, key).is_none());
    let is_ours = us.is_some_and(|us| us.owns(live));
    if let Some(tag) = tags::get(live, OWNER) {
        return match (Owner::from_tag(tag), us) {
            _ if is_ours => None,
            // Within a cluster the objects settle it among themselves, and the one tagged may be long gone.
            (Some(Owner::Object { cluster, .. }), Some(Owner::Object { cluster: ours, .. })) if cluster == *ours => {
                None
            }
            (Some(Owner::Object { cluster, object }), _) => Some(format!("the object {object} in cluster {cluster}")),
            (Some(Owner::Release { name, .. }), _) => Some(format!("release {name}")),
            (None, _) => Some(format!("the owner {tag}")),
        };
    }
    if let Some(record) = foreign_tag(HELM_RELEASE).filter(|_| !is_ours) {
        return match record.as_str().and_then(release_names::named_by) {
            Some(name) => Some(format!("release {name}")),
            None => Some(format!("the release recorded in {record}")),
        };
    }
    foreign_tag(TERRAFORM).map(|_| "Terraform".to_owned())
}
