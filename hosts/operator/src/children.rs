//! Keeps the read-only children in the cluster as the engine describes them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use aileron_runtime::wit::operator::{Child, CrdKind};
use kube::api::DynamicObject;
use serde_json::{Value, json};

use crate::error::Error;
use crate::operator::Operator;
use crate::store::{Key, Slot, version};

/// The upstream operator's label on a child.
const OWNER_LABEL: &str = "ownerUID";

/// As much of each child as tells whether it is current.
#[derive(Default)]
pub struct Children {
    known: HashMap<Key, Known>,
    by_owner: HashMap<String, HashSet<Key>>,
}

#[derive(Clone)]
struct Known {
    uid: String,
    owner: String,
    version: u64,
    digest: String,
}

impl Children {
    pub fn remember(&mut self, kind: &Arc<CrdKind>, child: &DynamicObject) {
        let (key, meta) = (Key::new(kind, &child.metadata), &child.metadata);
        let known = Known {
            uid: meta.uid.clone().unwrap_or_default(),
            owner: meta.labels.as_ref().and_then(|labels| labels.get(OWNER_LABEL)).cloned().unwrap_or_default(),
            version: version(meta),
            digest: child.data["status"]["aileron"]["digest"].as_str().unwrap_or_default().to_owned(),
        };
        if self.known.get(&key).is_none_or(|old| old.version <= known.version) {
            self.forget(&key);
            self.by_owner.entry(known.owner.clone()).or_default().insert(key.clone());
            self.known.insert(key, known);
        }
    }

    pub fn forget(&mut self, key: &Key) {
        let Some(Known { owner, .. }) = self.known.remove(key) else { return };
        if self.by_owner.get_mut(&owner).is_some_and(|keys| keys.remove(key) && keys.is_empty()) {
            self.by_owner.remove(&owner);
        }
    }

    pub fn of_kind(&self, kind: &CrdKind) -> Vec<Key> {
        self.known.keys().filter(|key| key.kind.kind == kind.kind).cloned().collect()
    }

    fn owned_by(&self, uid: &str) -> impl Iterator<Item = (Key, String)> {
        let keys = self.by_owner.get(uid).into_iter().flatten();
        keys.filter_map(|key| Some((key.clone(), self.known.get(key)?.uid.clone())))
    }
}

/// Writes the children that are missing or out of date, and deletes those that are no longer wanted.
pub async fn sync(operator: &Operator, root: &Key, root_uid: &str, wanted: Vec<Child>) -> Result<(), Error> {
    let root = (root.clone(), root_uid.to_owned());
    let mut present: Vec<(Key, String)> = Vec::new();
    for child in wanted {
        let Some(kind) = operator.kinds.iter().find(|kind| kind.kind == child.kind) else { break };
        let parent = child.parent.and_then(|index| present.get(index as usize)).unwrap_or(&root);
        let key = Key { kind: kind.clone(), namespace: root.0.namespace.clone(), name: child.name.as_str().into() };
        let known = operator.children().known.get(&key).cloned();
        let uid = match known.filter(|known| known.digest == child.digest && known.owner == parent.1) {
            Some(current) => current.uid,
            None => write(operator, &key, parent, &child).await?,
        };
        present.push((key, uid));
    }
    let existing: Vec<(Key, String)> = {
        let children = operator.children();
        present.iter().chain([&root]).flat_map(|(_, uid)| children.owned_by(uid)).collect()
    };
    // The garbage collector takes their own children.
    for (key, uid) in existing.iter().filter(|child| !present.contains(child) && child.0.namespace == root.0.namespace)
    {
        operator.cluster.delete(&key.path(Slot::Object), uid).await?;
        operator.children().forget(key);
    }
    Ok(())
}

/// Gives the child's uid.
async fn write(
    operator: &Operator,
    key: &Key,
    (parent, parent_uid): &(Key, String),
    child: &Child,
) -> Result<String, Error> {
    let collection = key.collection(Slot::Object);
    let api_version = &collection.0.api_version;
    let owner = json!({"apiVersion": api_version, "kind": parent.kind.kind, "name": *parent.name, "uid": parent_uid});
    let metadata = json!({"name": *key.name, "labels": {OWNER_LABEL: parent_uid}, "ownerReferences": [owner]});
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(&child.fields)?;
    let identity = [("apiVersion", json!(api_version)), ("kind", json!(child.kind)), ("metadata", metadata)];
    object.extend(identity.map(|(field, value)| (field.to_owned(), value)));
    let applied = operator.cluster.apply(&key.path(Slot::Object), &object.into()).await?;

    let mut status: serde_json::Map<String, Value> = serde_json::from_str(&child.status)?;
    status.insert("observedGeneration".to_owned(), json!(applied.metadata.generation));
    let written = operator.cluster.set_status(&collection, &applied.metadata, status.into()).await?;
    operator.children().remember(&key.kind, &written);
    Ok(written.metadata.uid.unwrap_or_default())
}
