//! How workloads are reached.

use std::collections::BTreeMap;

use crate::source::Field;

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
