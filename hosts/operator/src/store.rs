//! The cache of users' objects, with the indexes that tell whom a change concerns.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use aileron_runtime::wit::operator::{CrdKind, NamespaceConfig, Summary};
use kube::api::{DynamicObject, ObjectMeta, TypeMeta};
use tokio::sync::watch;

use crate::cluster::Collection;
use crate::standing::Standing;

/// One custom resource, or one Secret with its SecretStatus.
#[derive(Clone, Debug)]
pub struct Key {
    pub kind: Arc<CrdKind>,
    pub namespace: Arc<str>,
    pub name: Arc<str>,
}

/// Which of a key's two objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Object,
    /// The custom resource that holds a Secret's status.
    SecretStatus,
}

/// An object as text, which takes a fraction of the memory of a tree.
#[derive(Debug)]
pub struct Stored {
    pub json: Box<str>,
    pub standing: &'static Standing,
    /// Without labels and annotations.
    pub meta: ObjectMeta,
}

/// Both objects of a key, and what held in their namespace when they were summed up.
#[derive(Clone, Debug)]
pub struct Objects {
    slots: [Option<Arc<Stored>>; 2],
    pub namespace_config: Arc<NamespaceConfig>,
}

/// Why an object's task should look at it.
#[derive(Clone, Debug, Default)]
pub struct Wake {
    /// It changed, perhaps only by our own write.
    pub changed: bool,
    /// Something around it did.
    pub forced: bool,
    /// Someone is waiting for the result, so it goes ahead of routine work.
    pub urgent: bool,
    pub nudged: bool,
    pub seen: Option<String>,
    /// Why the list that its resource is in keeps failing.
    pub outage: Option<Arc<str>>,
}

pub struct Entry {
    pub objects: Objects,
    pub summary: Summary,
    inbox: watch::Sender<Wake>,
}

#[derive(Default)]
pub struct Store {
    /// Boxed, since a table has up to twice as many places as entries.
    entries: HashMap<Key, Box<Entry>>,
    by_link: Index,
    by_need: Index,
    by_read: Index,
    /// The secrets whose data has changed at some time, by their links and by what those start with.
    rotated: Index,
    /// The same, of those whose data may be about to.
    rotating: Index,
    /// By namespace and org.
    custom_resources: Index,
    /// The same. A custom resource admits the Secrets beside it.
    secrets: Index,
}

#[derive(Default)]
struct Index(HashMap<String, HashSet<Key>>);

impl Store {
    pub fn get(&self, key: &Key) -> Option<&Entry> {
        self.entries.get(key).map(Box::as_ref)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Key, &Entry)> {
        self.entries.iter().map(|(key, entry)| (key, &**entry))
    }

    /// Those that answer for this link.
    pub fn claimants(&self, link: &str) -> impl Iterator<Item = (&Key, &Entry)> {
        self.by_link.get(link).filter_map(|key| Some((key, self.get(key)?)))
    }

    /// Those that the secret with this link redeploys.
    pub fn readers(&self, link: &str) -> impl Iterator<Item = &Entry> {
        let keys = self.by_read.get(link).chain(self.by_read.get(collection_of(link)));
        keys.filter_map(|key| self.get(key))
    }

    /// Changes whenever the data of a secret that it reads does.
    pub fn rotations(&self, summary: &Summary) -> u64 {
        self.rotated(summary).fold(0, |sum, secret| sum.wrapping_add(secret.rotation))
    }

    /// The secrets that it reads, and whose data has changed at some time.
    pub fn rotated(&self, summary: &Summary) -> impl Iterator<Item = &Summary> {
        let keys = summary.reads.iter().flat_map(|link| self.rotated.get(link));
        keys.filter_map(|key| Some(&self.entries.get(key)?.summary))
    }

    pub fn reads_rotating_secret(&self, key: &Key) -> bool {
        let mut reads = self.entries.get(key).into_iter().flat_map(|entry| &entry.summary.reads);
        reads.any(|link| self.rotating.get(link).next().is_some())
    }

    /// Whether the namespace has a custom resource for this org.
    pub fn has_neighbour(&self, key: &Key, summary: &Summary) -> bool {
        self.custom_resources.get(&home(key, summary)).next().is_some()
    }

    fn by_home(&mut self, summary: &Summary) -> &mut Index {
        if summary.admits_secrets { &mut self.custom_resources } else { &mut self.secrets }
    }

    /// Replaces a key's objects, and wakes the others that this matters to. For a new key, gives its inbox.
    pub fn set(&mut self, key: &Key, objects: Objects, summary: Summary) -> Option<watch::Receiver<Wake>> {
        let old = self.entries.remove(key);
        let before = old.as_ref().map(|entry| &entry.summary);
        let after = (!objects.is_empty()).then_some(&summary);
        let had_neighbour = self.has_neighbour(key, &summary);
        if let Some(before) = before {
            self.by_home(before).remove([&home(key, before)], key);
            self.by_link.remove(&before.link, key);
            self.by_need.remove(&before.needs, key);
            self.by_read.remove(&before.reads, key);
            self.rotated.remove(&read_as(before, before.rotation != 0), key);
            self.rotating.remove(&read_as(before, before.is_rotating), key);
        }
        if summary.rotation != before.map_or(0, |before| before.rotation) {
            for reader in summary.link.iter().flat_map(|link| self.readers(link)) {
                reader.wake(|wake| wake.changed = true);
            }
        }
        let standing = |summary: Option<&Summary>| summary.map(|summary| (summary.link.clone(), summary.claim.clone()));
        if standing(before) != standing(after) {
            let links = before.into_iter().chain(after).filter_map(|summary| summary.link.as_ref());
            for (_, rival) in links.flat_map(|link| self.claimants(link)) {
                rival.force();
            }
        }
        if summary.synced && !before.is_some_and(|before| before.synced) {
            let waiting = summary.link.iter().flat_map(|link| self.by_need.get(link));
            for entry in waiting.filter_map(|key| self.entries.get(key)) {
                entry.force();
            }
        }
        after?;
        if summary.admits_secrets && !had_neighbour {
            let secrets = self.secrets.get(&home(key, &summary)).filter_map(|key| self.entries.get(key));
            for secret in secrets.filter(|secret| secret.summary.settled.is_none()) {
                secret.force();
            }
        }
        self.by_home(&summary).insert([&home(key, &summary)], key);
        self.by_link.insert(&summary.link, key);
        self.by_need.insert(&summary.needs, key);
        self.by_read.insert(&summary.reads, key);
        self.rotated.insert(&read_as(&summary, summary.rotation != 0), key);
        self.rotating.insert(&read_as(&summary, summary.is_rotating), key);
        let is_new = old.is_none();
        let inbox = old.map_or_else(|| watch::Sender::new(Wake::default()), |entry| entry.inbox);
        let receiver = is_new.then(|| inbox.subscribe());
        self.entries.insert(key.clone(), Box::new(Entry { objects, summary, inbox }));
        receiver
    }
}

fn collection_of(link: &str) -> &str {
    link.trim_end_matches(|letter| letter != '/')
}

/// What stands for a secret in its readers' summaries, if it belongs in an index.
fn read_as(summary: &Summary, is_indexed: bool) -> Vec<String> {
    let link = summary.link.iter().filter(|_| is_indexed);
    link.flat_map(|link| [link.clone(), collection_of(link).to_owned()]).collect()
}

fn home(key: &Key, summary: &Summary) -> String {
    format!("{}/{}", key.namespace, summary.org)
}

impl Entry {
    pub fn wake(&self, with: impl FnOnce(&mut Wake)) {
        self.inbox.send_modify(with);
    }

    /// Has it looked at again, ahead of routine work.
    pub fn force(&self) {
        self.wake(|wake| (wake.forced, wake.urgent) = (true, true));
    }

    pub fn take_wake(&self) -> Wake {
        self.inbox.send_replace(Wake::default())
    }
}

impl Index {
    fn get(&self, link: &str) -> impl Iterator<Item = &Key> + use<'_> {
        self.0.get(link).into_iter().flatten()
    }

    fn insert<'a>(&mut self, links: impl IntoIterator<Item = &'a String>, key: &Key) {
        for link in links {
            self.0.entry(link.clone()).or_default().insert(key.clone());
        }
    }

    fn remove<'a>(&mut self, links: impl IntoIterator<Item = &'a String>, key: &Key) {
        for link in links {
            if self.0.get_mut(link).is_some_and(|keys| keys.remove(key) && keys.is_empty()) {
                self.0.remove(link);
            }
        }
    }
}

impl Objects {
    pub fn none(namespace_config: Arc<NamespaceConfig>) -> Objects {
        Objects { slots: [None, None], namespace_config }
    }

    pub fn get(&self, slot: Slot) -> Option<&Arc<Stored>> {
        self.slots[slot as usize].as_ref()
    }

    pub fn set(&mut self, slot: Slot, stored: Option<Arc<Stored>>) {
        self.slots[slot as usize] = stored;
    }

    pub fn is_empty(&self) -> bool {
        self.slots.iter().all(Option::is_none)
    }

    /// `None` if only a Secret's status is left.
    pub fn standing(&self) -> Option<&'static Standing> {
        let object = self.get(Slot::Object)?;
        Some(self.get(Slot::SecretStatus).unwrap_or(object).standing)
    }

    pub fn versions(&self) -> [Option<u64>; 2] {
        self.slots.each_ref().map(|stored| stored.as_ref().map(|stored| version(&stored.meta)))
    }
}

impl Stored {
    pub fn new(mut object: DynamicObject, of: &Collection) -> Arc<Stored> {
        // The items of a list of Secrets do not say what they are.
        object.types = Some(TypeMeta { api_version: of.0.api_version.clone(), kind: of.0.kind.clone() });
        slim(&mut object);
        let (json, standing) =
            (serde_json::to_string(&object).unwrap_or_default(), Standing::of(&object.data["status"]));
        // A copy of just its length: the text was grown by doubling.
        let (json, meta) = (json.as_str().into(), ObjectMeta { labels: None, annotations: None, ..object.metadata });
        Arc::new(Stored { json, standing, meta })
    }
}

/// Drops what is most of an object, and is never read.
pub fn slim(object: &mut DynamicObject) {
    object.metadata.managed_fields = None;
    if let Some(annotations) = &mut object.metadata.annotations {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
}

/// Resource versions of one kind are numbers that only grow.
pub fn version(meta: &ObjectMeta) -> u64 {
    meta.resource_version.as_ref().and_then(|text| text.parse().ok()).unwrap_or_default()
}

impl Key {
    pub fn new(kind: &Arc<CrdKind>, meta: &ObjectMeta) -> Key {
        let [namespace, name] = [&meta.namespace, &meta.name].map(|text| text.as_deref().unwrap_or_default().into());
        Key { kind: kind.clone(), namespace, name }
    }

    pub fn collection(&self, slot: Slot) -> Collection {
        match slot {
            Slot::Object => Collection::written_by_users(&self.kind),
            Slot::SecretStatus => Collection::custom(&self.kind),
        }
    }

    pub fn path(&self, slot: Slot) -> String {
        self.collection(slot).path(&self.namespace, &self.name)
    }

    fn parts(&self) -> [&str; 3] {
        [&self.kind.kind, &self.namespace, &self.name]
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Key {}

impl std::hash::Hash for Key {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.kind.kind, self.namespace, self.name)
    }
}
