//! The objects in the input, without those that a cluster makes by itself.

use foldhash::{HashMap, HashSet};

use super::Key;
use crate::app::Name;
use crate::report::{Rule, Severity};
use crate::source::{Field, Tree};

pub const DEFAULT_NAMESPACE: &str = "default";

/// A kind of another group may have the same name as one of these groups' kinds.
const GROUPS: [&str; 8] = [
    "",
    "apps",
    "extensions",
    "batch",
    "autoscaling",
    "networking.k8s.io",
    "gateway.networking.k8s.io",
    "storage.k8s.io",
];
/// What a cluster records of its own work.
const RECORDS: [&str; 6] = ["Event", "Endpoints", "EndpointSlice", "ControllerRevision", "Lease", "PodMetrics"];
const GENERATED: [(&str, &str); 2] = [("Service", "kubernetes"), ("ConfigMap", "kube-root-ca.crt")];
const GENERATED_SECRETS: [&str; 2] = ["kubernetes.io/service-account-token", "helm.sh/release.v1"];

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub at: Field<'a>,
    pub kind: &'a str,
    /// Its kind means what it does in Kubernetes itself.
    pub is_standard: bool,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Object<'a> {
    pub fn key(&self) -> Key<'a> {
        (self.namespace, self.name)
    }

    pub fn named(&self) -> Name<'a> {
        Name { at: self.at, text: self.name.to_owned(), scope: self.namespace.to_owned() }
    }
}

#[derive(Default)]
pub struct Objects<'a> {
    pub all: Vec<Object<'a>>,
    standard: HashMap<(&'a str, Key<'a>), Object<'a>>,
}

impl<'a> Objects<'a> {
    pub fn read(tree: &'a Tree<'a>) -> Objects<'a> {
        let mut objects = Objects::default();
        for root in tree.roots() {
            objects.add(root, None);
        }
        let (mut owners, all) = (HashSet::default(), std::mem::take(&mut objects.all));
        objects.all = all.into_iter().filter(|object| !objects.is_generated(object, &mut owners)).collect();
        objects
    }

    pub fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = Object<'a>> {
        self.all.iter().copied().filter(move |object| object.is_standard && object.kind == kind)
    }

    pub fn find(&self, kind: &'a str, key: Key<'a>) -> Option<Object<'a>> {
        self.standard.get(&(kind, key)).copied()
    }

    /// The items of a typed list, such as a `DeploymentList`, have the version and the kind in `outer`.
    fn add(&mut self, at: Field<'a>, outer: Option<(&'a str, &'a str)>) -> Option<()> {
        if at.is_list() {
            for item in at.items() {
                self.add(item, None);
            }
            return None;
        }
        let written = if at.is_map() { at.get("apiVersion").word().zip(at.get("kind").word()) } else { None };
        let Some((version, kind)) = written.or(outer) else {
            at.refuse("a Kubernetes object has an `apiVersion` and a `kind`, and a compose file has `services`");
            return None;
        };
        if let Some(item_kind) = kind.strip_suffix("List").filter(|_| at.keys().any(|key| key == "items")) {
            at.no_effect("metadata.resourceVersion metadata.selfLink");
            for item in at.get("items").items() {
                self.add(item, Some((version, item_kind)).filter(|_| !item_kind.is_empty()));
            }
            return None;
        }
        let metadata = at.get("metadata");
        let name = metadata.get("name").word().or(metadata.get("generateName").word());
        let is_standard = GROUPS.contains(&version.rsplit_once('/').map_or("", |(group, _)| group));
        if name.is_none() && is_standard {
            metadata.refuse("`metadata.name` is missing");
        }
        let namespace = metadata.get("namespace").word().unwrap_or(DEFAULT_NAMESPACE);
        let object = Object { at, kind, is_standard, namespace, name: name.unwrap_or_default() };
        at.name_subject(format!("{kind} {}", object.name));
        read_metadata(metadata);
        at.get("status").ignore();
        if is_standard
            && kind != "Event"
            && let Some(first) = self.standard.insert((kind, object.key()), object)
        {
            at.refuse(format!("{kind} {} is defined twice in the namespace {namespace}", object.name));
            first.at.refuse(format!("{kind} {} is defined here first", object.name));
        }
        self.all.push(object);
        Some(())
    }

    /// `owners` are those outside the input that one object stands for already.
    fn is_generated(&self, object: &Object<'a>, owners: &mut HashSet<(&'a str, Key<'a>)>) -> bool {
        let Object { at, kind, namespace, name, is_standard } = *object;
        let is_generated_secret =
            || kind == "Secret" && GENERATED_SECRETS.contains(&at.get("type").text().unwrap_or_default());
        if RECORDS.contains(&kind) || is_standard && (GENERATED.contains(&(kind, name)) || is_generated_secret()) {
            at.ignore();
            return true;
        }
        let owner =
            at.get("metadata.ownerReferences").items().next().filter(|_| ["Pod", "ReplicaSet", "Job"].contains(&kind));
        let Some((owner_kind, owner)) = owner.and_then(|owner| owner.get("kind").text().zip(owner.get("name").text()))
        else {
            return false;
        };
        // A Deployment's ReplicaSets and a CronJob's Jobs have its name, and then a suffix.
        let stem = owner.rsplit_once('-').unwrap_or_default().0;
        let above =
            [("ReplicaSet", "Deployment"), ("Job", "CronJob")].into_iter().find(|(below, _)| *below == owner_kind);
        if self.find(owner_kind, (namespace, owner)).or_else(|| self.find(above?.1, (namespace, stem))).is_some() {
            at.ignore();
            return true;
        }
        let is_repeat = !owners.insert((owner_kind, (namespace, owner)));
        let help = format!("convert {owner_kind} {owner} in its place");
        if is_repeat {
            at.reject(
                Rule::Skipped,
                Severity::Warning,
                format!("it is left out, since another {kind} has the same owner"),
                help,
            );
        } else {
            at.warn(Rule::Adjusted, "its owner is not in the input, so it stands for all of that", help);
        }
        is_repeat
    }
}

/// All but its annotations. Labels only serve selectors and people.
pub fn read_metadata(metadata: Field) {
    metadata.no_effect(
        "name generateName namespace uid resourceVersion generation creationTimestamp deletionTimestamp \
         deletionGracePeriodSeconds selfLink finalizers",
    );
    metadata.get("managedFields").ignore();
    for owner in metadata.get("ownerReferences").items() {
        owner.no_effect("apiVersion kind name uid controller blockOwnerDeletion");
    }
    labels(metadata.get("labels"));
}

pub fn labels(map: Field<'_>) -> Vec<(&str, &str)> {
    map.entries().map(|(key, value)| (key, value.text().unwrap_or_default())).collect()
}
