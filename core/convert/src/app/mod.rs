//! An app as its source describes it. Each part keeps the field that it came from, for findings to point at.

mod container;
mod network;
mod storage;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use aileron_model::Object;
use foldhash::HashMap;

use crate::source::Field;
pub use container::{Check, Container, Port, Probe, Protocol, Resources, Text, Variable, is_flag};
pub use network::{ANYWHERE, Backend, Endpoint, Exposure, Outbound, Path, Route, Site, Target};
pub use storage::{Disk, Mount, PAYLOAD, Store, StoreKind, Volume};

/// It keeps the order of its keys.
type Ordered<Key, Value> = indexmap::IndexMap<Key, Value, foldhash::fast::FixedState>;

/// The most workloads in one app.
pub const MOST_WORKLOADS: usize = 5000;

/// A cron workload needs a schedule, even one that is suspended.
pub const YEARLY: &str = "0 0 1 1 *";

/// Workloads, stores and disks are known by their index here.
#[derive(Default)]
pub struct App<'a> {
    pub name: String,
    pub workloads: Vec<Workload<'a>>,
    pub stores: Vec<Store<'a>>,
    pub disks: Vec<Disk<'a>>,
    pub endpoints: Vec<Endpoint<'a>>,
    /// The endpoints of a host name in lower case, within a scope. What is in the empty scope is known everywhere.
    pub hosts: HashMap<(String, String), Vec<usize>>,
    pub sites: BTreeMap<String, Site<'a>>,
    /// Stores, each with the first field that names it.
    pub pull_secrets: BTreeMap<usize, Field<'a>>,
    /// The variables that came from an env file or from the shell.
    pub private_values: Vec<(String, String)>,
}

impl<'a> App<'a> {
    /// For each of `count` stores or disks, the workloads that mount it.
    pub fn users(&self, count: usize, index_of: fn(&Volume) -> Option<usize>) -> Vec<BTreeSet<usize>> {
        let mut users = vec![BTreeSet::new(); count];
        for (index, workload) in self.workloads.iter().enumerate() {
            for mounted in workload.mounts().filter_map(|mount| index_of(&mount.source)) {
                users[mounted].insert(index);
            }
        }
        users
    }

    pub fn add_host(&mut self, scope: &str, name: &str, endpoint: usize) {
        let endpoints = self.hosts.entry((scope.to_owned(), name.to_ascii_lowercase())).or_default();
        if endpoints.last() != Some(&endpoint) {
            endpoints.push(endpoint);
        }
    }

    pub fn add_store(&mut self, store: Store<'a>) -> usize {
        self.stores.push(store);
        self.stores.len() - 1
    }

    pub fn add_disk(&mut self, disk: Disk<'a>) -> usize {
        self.disks.push(disk);
        self.disks.len() - 1
    }
}

/// A name as the source has it.
#[derive(Clone)]
pub struct Name<'a> {
    pub at: Field<'a>,
    pub text: String,
    /// Its namespace, or whatever else decides which host names it knows.
    pub scope: String,
}

pub struct Workload<'a> {
    pub name: Name<'a>,
    pub tags: Vec<(&'a str, Field<'a>)>,
    /// The `job` of a cron workload.
    pub job: Option<Object>,
    /// What makes it a job that has no schedule.
    pub one_off: Option<Field<'a>>,
    pub is_suspended: bool,
    /// Its replicas have identities of their own, whether or not they have disks.
    pub is_stateful: bool,
    pub scale: Scale,
    pub containers: Vec<Container<'a>>,
    /// Its `rolloutOptions`.
    pub rollout: Object,
    pub user: Option<(u32, Field<'a>)>,
    pub file_group: Option<(u32, Field<'a>)>,
    /// The workloads that may call it, if not all may.
    pub callers: Option<Rc<BTreeSet<usize>>>,
    pub outbound: Outbound,
    pub exposures: Vec<Exposure<'a>>,
    /// Address ranges that no exposure lets in.
    pub blocked_clients: Vec<&'a str>,
    /// The workloads that it is known to call.
    pub dependencies: Vec<(usize, Field<'a>)>,
    /// Keys that replace those of its `spec`.
    pub overrides: Vec<Field<'a>>,
}

impl<'a> Workload<'a> {
    pub fn new(name: Name<'a>) -> Workload<'a> {
        Workload {
            name,
            tags: Vec::new(),
            job: None,
            one_off: None,
            is_suspended: false,
            is_stateful: false,
            scale: Scale::fixed(1),
            containers: Vec::new(),
            rollout: Object::new(),
            user: None,
            file_group: None,
            callers: None,
            outbound: Outbound::open(),
            exposures: Vec::new(),
            blocked_clients: Vec::new(),
            dependencies: Vec::new(),
            overrides: Vec::new(),
        }
    }

    /// Makes it a cron workload that runs only when it is started.
    pub fn run_by_hand(&mut self, at: Field<'a>) {
        self.job.get_or_insert_default().insert("schedule".to_owned(), YEARLY.into());
        (self.one_off, self.is_suspended) = (Some(at), true);
    }

    pub fn mounts(&self) -> impl Iterator<Item = &Mount<'a>> {
        self.containers.iter().flat_map(|container| &container.mounts)
    }

    pub fn ports(&self) -> impl Iterator<Item = &Port<'a>> {
        self.containers.iter().flat_map(|container| container.ports.values())
    }

    /// Adds a port to the first container, unless one has it. The stronger sign of its protocol holds.
    pub fn listen(&mut self, port: Port<'a>) {
        if let Some(container) = self.container_for(port.number) {
            container.listen(port);
        }
    }

    /// The container that has the port, or else the first.
    pub fn container_for(&mut self, port: u16) -> Option<&mut Container<'a>> {
        let index = self.containers.iter().position(|container| container.ports.contains_key(&port));
        self.containers.get_mut(index.unwrap_or(0))
    }
}

pub struct Scale {
    pub min: u32,
    pub max: u32,
    /// Each metric, with its percentage.
    pub targets: Vec<(&'static str, u32)>,
}

impl Scale {
    pub fn fixed(replicas: u32) -> Scale {
        Scale { min: replicas, max: replicas, targets: Vec::new() }
    }
}
