//! One cluster: its objects, and the operator's queue, cache and brake.

use std::collections::BTreeMap;

use aileron_commands::query;
use aileron_protocol::operator::{DeleteCount, OperatorConfig, Summary, ValidationConfig, WatchedObject};
use serde_json::{Value, json};

use crate::kube::Kube;
use crate::oracle::Violation;
use crate::reconcile::Reconcile;
use crate::release::ReleaseReconcile;
use crate::world::World;

pub const INTERVAL_MS: u32 = 30_000;
/// Of deletes in the life of one operator, which is shorter here than any window.
pub const DELETE_LIMIT: usize = 3;

pub struct Cluster {
    pub id: &'static str,
    pub kube: Kube,
    pub validation: ValidationConfig,
    /// By the object's path. A Secret's status object has no entry of its own.
    pub entries: BTreeMap<String, Entry>,
    /// The paths of the objects whose deletes the brake has let through.
    pub admitted_deletes: Vec<String>,
    /// The regenerate annotation, if it has changed in the life of this cluster.
    pub regeneration: Option<u64>,
    under_way: Vec<(String, Work)>,
    cached_version: u64,
}

#[derive(Default)]
pub struct Entry {
    versions: [Value; 2],
    /// `None` for a Release.
    pub watched: Option<WatchedObject>,
    pub summary: Summary,
    pub memory: Option<String>,
    due: Option<u64>,
}

enum Work {
    Reconcile(Box<Reconcile>),
    Release(Box<ReleaseReconcile>),
}

pub enum Progress {
    UnderWay,
    /// With when to look again, in milliseconds.
    Ended(Option<u32>),
}

pub fn config() -> OperatorConfig {
    let [management, drift, namespace] = ["full", "correct", "aileron"].map(str::to_owned);
    OperatorConfig { management, drift, namespace, interval_ms: INTERVAL_MS, ..OperatorConfig::default() }
}

/// Where a Secret's status is. For any other object it is the object's own path.
pub fn holder_of(path: &str) -> String {
    path.replace("/api/v1/", "/apis/cpln.io/v1/")
}

impl Cluster {
    pub fn new(id: &'static str) -> Cluster {
        let namespace = json!({"metadata": {"name": "any", "annotations": {"aileron.cpln.io/org": "o"}}});
        let namespace = query::configure_namespace(&config(), Some(&namespace.to_string()), &[]).unwrap().document;
        let validation = ValidationConfig { rules: Vec::new(), namespace, policies: Default::default() };
        let (kube, entries, admitted_deletes, regeneration, under_way, cached_version) = Default::default();
        Cluster { id, kube, validation, entries, admitted_deletes, regeneration, under_way, cached_version }
    }

    /// The operator is killed, and starts again with nothing but the objects.
    pub fn crash(&mut self) {
        *self =
            Cluster { kube: std::mem::take(&mut self.kube), regeneration: self.regeneration, ..Cluster::new(self.id) };
        self.watch();
    }

    /// The object at `path` and its status object, each null if there is none.
    pub fn objects_at(&self, path: &str) -> [&Value; 2] {
        let holder = Some(holder_of(path)).filter(|holder| holder != path);
        [self.kube.objects.get(path), holder.and_then(|holder| self.kube.objects.get(&holder))]
            .map(|object| object.unwrap_or(&Value::Null))
    }

    /// Brings the cache up to date, and queues what has changed and its rivals.
    pub fn watch(&mut self) {
        if std::mem::replace(&mut self.cached_version, self.kube.version) == self.kube.version {
            return;
        }
        let is_watched = |path: &&String| !path.contains("/namespaces/aileron/");
        let as_secret = |path: &String| {
            if path.contains("/secrets/") { path.replace("/apis/cpln.io/v1/", "/api/v1/") } else { path.clone() }
        };
        let (mut old, mut changed_links) = (std::mem::take(&mut self.entries), Vec::new());
        for path in self.kube.objects.keys().filter(is_watched).map(as_secret) {
            if self.entries.contains_key(&path) {
                continue;
            }
            let (objects, mut entry) = (self.objects_at(&path), old.remove(&path).unwrap_or_default());
            let versions = objects.map(|object| object["metadata"]["resourceVersion"].clone());
            if versions != entry.versions {
                (entry.versions, entry.due) = (versions, Some(0));
                if !path.contains("/releases/") {
                    let [object, secret_status] = objects.map(|object| (!object.is_null()).then(|| object.to_string()));
                    let (cluster_id, validation) = (self.id.to_owned(), self.validation.clone());
                    let watched = WatchedObject { object, secret_status, cluster_id, validation };
                    let summary = query::summarize(watched.clone()).unwrap();
                    changed_links.extend(summary.link.clone().filter(|_| summary.claim != entry.summary.claim));
                    (entry.summary, entry.watched) = (summary, Some(watched));
                }
            }
            self.entries.insert(path, entry);
        }
        changed_links.extend(old.into_values().filter_map(|gone| gone.summary.link));
        for entry in self.entries.values_mut() {
            if entry.summary.link.as_ref().is_some_and(|link| changed_links.contains(link)) {
                entry.due = Some(0);
            }
        }
    }

    pub fn queue_all(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.due = Some(0));
    }

    /// When it next has something to do.
    pub fn due(&self) -> Option<u64> {
        if self.under_way.is_empty() { self.entries.values().filter_map(|entry| entry.due).min() } else { Some(0) }
    }

    /// One request, or one write to the cluster.
    pub fn advance(&mut self, world: &mut World) -> Result<(), Violation> {
        if self.under_way.is_empty() || self.under_way.len() < 3 && world.one_in(3) {
            self.begin(world);
        }
        let (path, mut work) = self.under_way.remove(world.rng.usize(..self.under_way.len()));
        let progress = match &mut work {
            Work::Reconcile(reconcile) => reconcile.advance(self, world)?,
            Work::Release(release) => release.advance(self, world)?,
        };
        self.watch();
        match (progress, self.entries.get_mut(&path)) {
            (Progress::UnderWay, _) => self.under_way.push((path, work)),
            (Progress::Ended(Some(after_ms)), Some(entry)) => {
                _ = entry.due.get_or_insert(world.now + u64::from(after_ms))
            }
            (Progress::Ended(_), _) => {}
        }
        Ok(())
    }

    /// As in the real host, objects that name the same resource take turns.
    fn begin(&mut self, world: &mut World) {
        let link_of = |path: &str| self.entries.get(path).and_then(|entry| entry.summary.link.as_ref());
        let is_busy = |path: &str| {
            self.under_way
                .iter()
                .any(|(other, _)| other == path || link_of(other).is_some() && link_of(other) == link_of(path))
        };
        let is_due =
            |(path, entry): &(&String, &Entry)| entry.due.is_some_and(|due| due <= world.now) && !is_busy(path);
        let due: Vec<String> = self.entries.iter().filter(is_due).map(|(path, _)| path.clone()).collect();
        let Some(path) = world.rng.choice(due) else { return };
        self.entries.get_mut(&path).unwrap().due = None;
        let work = if path.contains("/releases/") {
            Work::Release(Box::new(ReleaseReconcile::begin(&path, self, world)))
        } else {
            Work::Reconcile(Box::new(Reconcile::begin(&path, self, world)))
        };
        self.under_way.push((path, work));
    }

    pub fn count_deletes(&self, path: &str) -> DeleteCount {
        let is_any_held = self.entries.values().any(|entry| entry.summary.is_held);
        DeleteCount { recent: self.admitted_deletes.len() as u32, is_counted: self.has_admitted(path), is_any_held }
    }

    /// What the engine is held to. While any object is held, all are.
    pub fn may_delete(&mut self, path: &str) -> bool {
        let is_any_held = self.entries.values().any(|entry| entry.summary.is_held);
        if self.admitted_deletes.len() < DELETE_LIMIT && !is_any_held && !self.has_admitted(path) {
            self.admitted_deletes.push(path.to_owned());
        }
        self.has_admitted(path)
    }

    pub fn has_admitted(&self, path: &str) -> bool {
        self.admitted_deletes.iter().any(|admitted| admitted == path)
    }
}
