//! An app as its source describes it. Each part keeps the field that it came from, for findings to point at.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use aileron_model::Object;
use foldhash::HashMap;

use crate::source::Field;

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

    pub fn ports(&self) -> impl Iterator<Item = &Port<'a>> {
        self.containers.iter().flat_map(|container| container.ports.values())
    }

    /// Adds a port to the first container, unless one has it. The stronger sign of its protocol holds.
    pub fn listen(&mut self, port: Port<'a>) {
        let index = self.containers.iter().position(|container| container.ports.contains_key(&port.number));
        if let Some(container) = self.containers.get_mut(index.unwrap_or(0)) {
            container.listen(port);
        }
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

pub struct Container<'a> {
    pub at: Field<'a>,
    pub name: String,
    pub image: String,
    /// The image, or for one that is built, that of its `FROM`.
    pub base_image: String,
    /// The entry point, with its own arguments.
    pub command: Vec<Text<'a>>,
    pub args: Vec<Text<'a>>,
    pub working_folder: Option<&'a str>,
    pub variables: indexmap::IndexMap<String, Variable<'a>, foldhash::fast::FixedState>,
    pub ports: indexmap::IndexMap<u16, Port<'a>, foldhash::fast::FixedState>,
    pub resources: Resources<'a>,
    /// `readinessProbe` and `livenessProbe`.
    pub probes: Vec<(&'static str, Probe<'a>)>,
    /// `postStart` and `preStop`.
    pub hooks: Vec<(&'static str, Vec<Text<'a>>)>,
    pub mounts: Vec<Mount<'a>>,
    /// The port and the path that Prometheus scrapes.
    pub metrics: Option<(u16, &'a str)>,
}

impl<'a> Container<'a> {
    pub fn new(at: Field<'a>, name: &str, image: String) -> Container<'a> {
        Container {
            at,
            name: name.to_owned(),
            base_image: image.clone(),
            image,
            command: Vec::new(),
            args: Vec::new(),
            working_folder: None,
            variables: Default::default(),
            ports: Default::default(),
            resources: Resources::default(),
            probes: Vec::new(),
            hooks: Vec::new(),
            mounts: Vec::new(),
            metrics: None,
        }
    }

    pub fn listen(&mut self, port: Port<'a>) {
        let known = self.ports.entry(port.number).or_insert(port);
        known.protocol = known.protocol.max(port.protocol);
    }

    pub fn mount(&mut self, at: Field<'a>, path: &str, source: Volume) {
        self.mounts.push(Mount { at, path: crate::source::path::join("/", path), source });
    }

    /// Its command, its arguments, and then the commands of its probes and hooks.
    pub fn commands(&mut self) -> impl Iterator<Item = &mut Vec<Text<'a>>> {
        let probes = self.probes.iter_mut().filter_map(|(_, probe)| match &mut probe.check {
            Check::Exec(command) => Some(command),
            Check::Port { .. } => None,
        });
        [&mut self.command, &mut self.args]
            .into_iter()
            .chain(probes)
            .chain(self.hooks.iter_mut().map(|(_, command)| command))
    }

    /// The last of those.
    pub fn scripts(&mut self) -> impl Iterator<Item = &mut Vec<Text<'a>>> {
        self.commands().skip(2)
    }
}

/// A variable's value, or one word of a command.
#[derive(Clone)]
pub struct Text<'a> {
    pub at: Field<'a>,
    pub text: String,
    /// `$(NAME)` and `$$` in it mean only themselves, though the platform would expand them.
    pub is_literal: bool,
    /// All of it is, whatever it looks like.
    pub is_secret: bool,
}

impl<'a> Text<'a> {
    pub fn literal(at: Field<'a>, text: impl Into<String>) -> Text<'a> {
        Text { at, text: text.into(), is_literal: true, is_secret: false }
    }

    pub fn expanding(at: Field<'a>, text: impl Into<String>) -> Text<'a> {
        Text { is_literal: false, ..Text::literal(at, text) }
    }

    /// For each word, the flag before it, or nothing.
    pub fn flags(words: &[Text]) -> Vec<String> {
        let flags = words.iter().map(|word| if is_flag(&word.text) { word.text.clone() } else { String::new() });
        [String::new()].into_iter().chain(flags).collect()
    }
}

/// Whether the next word may be its value.
pub fn is_flag(word: &str) -> bool {
    word.starts_with('-') && !word.contains([' ', '='])
}

pub enum Variable<'a> {
    Text(Text<'a>),
    /// A key of a store.
    Stored(usize, String),
    /// A `cpln://` reference.
    Reference(String),
}

#[derive(Clone, Copy)]
pub struct Port<'a> {
    pub at: Field<'a>,
    pub number: u16,
    pub protocol: Protocol,
}

/// In the order in which one sign overrules another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protocol {
    Unknown,
    Http,
    Http2,
    Grpc,
    /// The source says that it is none of the others.
    Tcp,
}

impl Protocol {
    pub fn named(name: &str) -> Protocol {
        match name {
            "http" | "ws" => Protocol::Http,
            "http2" | "h2c" => Protocol::Http2,
            "grpc" => Protocol::Grpc,
            "tcp" | "tls" | "https" | "wss" => Protocol::Tcp,
            _ => Protocol::Unknown,
        }
    }
}

/// CPU is in millicores, and memory in MiB.
#[derive(Default)]
pub struct Resources<'a> {
    pub cpu: Option<u64>,
    pub memory: Option<u64>,
    pub min_cpu: Option<u64>,
    pub min_memory: Option<u64>,
    pub gpus: Option<(u64, Field<'a>)>,
}

pub struct Probe<'a> {
    pub at: Field<'a>,
    pub check: Check<'a>,
    /// All three are seconds.
    pub delay: u64,
    pub period: u64,
    pub timeout: u64,
    pub successes: u64,
    pub failures: u64,
}

pub enum Check<'a> {
    Exec(Vec<Text<'a>>),
    /// `kind` is `httpGet`, `tcpSocket` or `grpc`, and `fields` are its others.
    Port {
        kind: &'static str,
        port: u16,
        fields: Object,
    },
}

pub struct Mount<'a> {
    pub at: Field<'a>,
    /// Absolute.
    pub path: String,
    pub source: Volume,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Volume {
    Disk(usize),
    Scratch(String),
    /// One key of a store as a file, or all as a folder.
    Store(usize, Option<String>),
}

/// What becomes a secret.
pub struct Store<'a> {
    pub name: Name<'a>,
    pub kind: StoreKind,
    pub entries: indexmap::IndexMap<String, (Field<'a>, Vec<u8>), foldhash::fast::FixedState>,
    /// Without this, it is configuration that may be committed.
    pub is_sensitive: bool,
}

/// The one key of a [`StoreKind::File`].
pub const PAYLOAD: &str = "payload";

impl<'a> Store<'a> {
    pub fn new(name: Name<'a>, kind: StoreKind, is_sensitive: bool) -> Store<'a> {
        Store { name, kind, entries: Default::default(), is_sensitive }
    }

    pub fn file(name: Name<'a>, bytes: Vec<u8>, is_sensitive: bool) -> Store<'a> {
        let (at, mut store) = (name.at, Store::new(name, StoreKind::File, is_sensitive));
        store.entries.insert(PAYLOAD.to_owned(), (at, bytes));
        store
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoreKind {
    Dictionary,
    File,
    /// A Docker `config.json`, under any one key.
    Registry,
    /// It is not in the input, and keeps its name.
    External,
}

/// What becomes a volume set.
pub struct Disk<'a> {
    pub name: Name<'a>,
    pub bytes: Option<u64>,
    pub is_fast: bool,
    /// Each replica has its own. Otherwise all that mount it see the same files.
    pub is_per_replica: bool,
}

/// What a host name leads to.
pub struct Endpoint<'a> {
    pub at: Field<'a>,
    pub target: Target,
    /// Each port that callers name, with the workload's own. Any other leads to itself.
    pub ports: BTreeMap<u16, u16>,
    /// It exists to be called, so it is reported if no caller is seen.
    pub expects_callers: bool,
}

impl Endpoint<'_> {
    pub fn workload(&self) -> Option<usize> {
        match self.target {
            Target::Workload(workload) | Target::Replica(workload, _) => Some(workload),
            Target::Outside(_) => None,
        }
    }
}

pub enum Target {
    Workload(usize),
    /// One of a workload's replicas.
    Replica(usize, u32),
    /// A host outside the app.
    Outside(String),
}

/// A port that the source opens to the outside.
pub struct Exposure<'a> {
    pub at: Field<'a>,
    pub port: u16,
    /// The port that clients named.
    pub published: Option<u16>,
    /// The clients' address ranges; none for all.
    pub ranges: Vec<&'a str>,
    /// An Ingress or a route leads to it, and so it speaks HTTP whatever its number.
    pub is_routed: bool,
}

/// What a workload may call outside the app.
#[derive(Default)]
pub struct Outbound {
    pub allowed: Vec<String>,
    pub blocked: Vec<String>,
}

pub const ANYWHERE: &str = "0.0.0.0/0";

impl Outbound {
    pub fn open() -> Outbound {
        Outbound { allowed: vec![ANYWHERE.to_owned()], blocked: Vec::new() }
    }
}

/// What becomes a domain.
pub struct Site<'a> {
    pub at: Field<'a>,
    pub takes_subdomains: bool,
    pub routes: Vec<Route<'a>>,
}

#[derive(Clone)]
pub struct Route<'a> {
    pub at: Field<'a>,
    pub path: Path,
    pub replacement: Option<&'a str>,
    /// The first takes what the others leave.
    pub backends: Vec<Backend>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Path {
    Exact(String),
    Regex(String),
    Prefix(String),
}

impl Path {
    pub fn root() -> Path {
        Path::Prefix("/".to_owned())
    }

    pub fn is_root(&self) -> bool {
        *self == Path::root()
    }
}

#[derive(Clone, Copy)]
pub struct Backend {
    pub workload: usize,
    pub port: u16,
    /// A percentage.
    pub weight: u32,
}
