//! One container of a workload.

use aileron_model::Object;

use super::{Mount, Ordered, Volume};
use crate::source::{Field, path};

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
    pub variables: Ordered<String, Variable<'a>>,
    pub ports: Ordered<u16, Port<'a>>,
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

    pub fn mount(&mut self, at: Field<'a>, target: &str, source: Volume) {
        self.mounts.push(Mount { at, path: path::join("/", target), source });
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

    /// A Kubernetes command or its arguments.
    pub fn words(list: Field<'a>) -> Vec<Text<'a>> {
        list.items().filter_map(|item| Some(Text::expanding(item, item.text()?))).collect()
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
