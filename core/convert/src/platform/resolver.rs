//! What one address leads to, and what it becomes.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::addresses::{self, Address, Form};
use super::names::Names;
use crate::app::{Endpoint, Port, Protocol, Target, Workload};
use crate::known;
use crate::report::{Rule, Severity};
use crate::source::Field;

const ANY_ADDRESS: &str = "0.0.0.0";
const LONGEST_HOST: usize = 253;
/// Besides those of two letters. After another, the name is likely `SERVICE.NAMESPACE`.
const TOP_DOMAINS: &str = "com org net edu gov info biz app dev cloud tech xyz local internal localhost test example";
const WRITE_IN_FULL: &str = "write WORKLOAD.GVC.cpln.local, or an address on the internet";

pub struct Resolver<'r, 'a> {
    names: &'r Names,
    endpoints: &'r [Endpoint<'a>],
    hosts: &'r HashMap<(String, String), Vec<usize>>,
    callers: Vec<Option<Rc<BTreeSet<usize>>>>,
    ports: Vec<HashSet<u16>>,
    /// Each endpoint that was named since this was last taken.
    pub named: Vec<usize>,
    /// Each workload that was named, with the port if there was one.
    pub calls: Vec<(usize, Field<'a>, Option<Port<'a>>)>,
}

/// Whose text it is.
#[derive(Clone, Copy)]
pub struct Caller<'s> {
    pub scope: &'s str,
    /// None for a store, unless just one mounts it.
    pub workload: Option<usize>,
    /// The text is a probe's or a hook's.
    pub is_script: bool,
}

/// The text that an address is in.
#[derive(Clone, Copy)]
pub struct Passage<'s, 'a> {
    pub caller: Caller<'s>,
    pub at: Field<'a>,
    pub label: &'s str,
    pub text: &'s str,
    /// Within a text of several.
    pub line: Option<usize>,
}

impl Passage<'_, '_> {
    pub fn report(self, rule: Rule, severity: Severity, message: &str, help: &str) {
        let line = self.line.map(|line| format!("on line {line} of its text, ")).unwrap_or_default();
        self.at.report(rule, severity, line + message, help);
    }
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(
        names: &'r Names,
        endpoints: &'r [Endpoint<'a>],
        hosts: &'r HashMap<(String, String), Vec<usize>>,
        workloads: &[Workload],
    ) -> Self {
        let callers = workloads.iter().map(|workload| workload.callers.clone()).collect();
        let ports = workloads.iter().map(|workload| workload.ports().map(|port| port.number).collect()).collect();
        Resolver { names, endpoints, hosts, callers, ports, named: Vec::new(), calls: Vec::new() }
    }

    /// Of several with one name, the first that lets the caller in.
    pub fn resolve(&self, host: &str, caller: Caller) -> Option<(usize, &'r Endpoint<'a>)> {
        let host = Some(host).filter(|host| host.len() <= LONGEST_HOST)?.to_ascii_lowercase();
        let all = [caller.scope, ""].into_iter().find_map(|scope| self.hosts.get(&(scope.to_owned(), host.clone())))?;
        let index = *all.iter().find(|index| self.admits(&self.endpoints[**index], caller)).or(all.first())?;
        Some((index, &self.endpoints[index]))
    }

    fn admits(&self, endpoint: &Endpoint, caller: Caller) -> bool {
        let callers = endpoint.workload().and_then(|workload| self.callers[workload].as_ref());
        callers.zip(caller.workload).is_none_or(|(callers, caller)| callers.contains(&caller))
    }

    pub fn host(&self, endpoint: &Endpoint) -> String {
        match &endpoint.target {
            Target::Workload(workload) => self.names.host(*workload),
            Target::Replica(workload, number) => format!("{0}-{number}.{0}", self.names.workloads[*workload]),
            Target::Outside(host) => host.clone(),
        }
    }

    /// The edit for one address. `given` is the port of a host that has none beside it, and is changed with it.
    pub fn edit(
        &mut self,
        address: &Address,
        passage: Passage<'_, 'a>,
        given: &mut Option<u16>,
    ) -> Option<(Range<usize>, String)> {
        let Address { host, port, form, key } = address;
        let (name, written) = (&passage.text[host.clone()], port.as_ref().map(|(_, number)| *number));
        let Some((index, endpoint)) = self.resolve(name, passage.caller) else {
            report_unknown(name, address, passage);
            return None;
        };
        let (target, keys) = (endpoint.workload(), format!("{:.128} {key}", passage.label).to_ascii_lowercase());
        let is_known = |port| {
            endpoint.ports.contains_key(&port) || target.is_some_and(|target| self.ports[target].contains(&port))
        };
        let (is_own, is_advertised) =
            (target.is_some() && target == passage.caller.workload, keys.contains("advertise"));
        if *form == Form::BeforeNumber && !written.is_some_and(is_known) {
            return None;
        }
        // Through its workload's address, a probe would wait for a replica that is ready already.
        if is_own && passage.caller.is_script && *form != Form::Suffix {
            let message = format!("`{name}` is now localhost, since a replica checks itself");
            passage.report(Rule::RewrittenAddress, Severity::Warning, &message, "check that it listens there");
            return Some((host.clone(), "localhost".to_owned()));
        }
        if is_own && !is_advertised && (keys.contains("listen") || keys.contains("bind")) {
            let message =
                format!("`{name}` is now {ANY_ADDRESS}, since a replica cannot listen on its workload's address");
            passage.report(
                Rule::RewrittenAddress,
                Severity::Warning,
                &message,
                "check that it is an address to listen on",
            );
            return Some((host.clone(), ANY_ADDRESS.to_owned()));
        }
        // `HOSTNAME=web` tells a program what it is called.
        let is_name = *form == Form::Host && written.is_none() && !name.contains('.') && !keys.ends_with('s');
        if is_own && is_name && !is_advertised {
            return None;
        }

        let scheme = if let Form::Url(scheme) = form { *scheme } else { "" };
        let has_variable_port = passage.text[host.end..].starts_with(':') && written.is_none();
        let implied =
            if scheme.is_empty() { *given } else { known::default_port(scheme) }.filter(|_| !has_variable_port);
        let called = written.or(implied);
        let own = called.map(|port| endpoint.ports.get(&port).copied().unwrap_or(port));
        let mut new = if *form == Form::Suffix { self.names.workloads[target?].clone() } else { self.host(endpoint) };
        match (port, own) {
            (Some((range, _)), Some(own)) => new += &format!("{}{own}", &passage.text[range.start - 1..range.start]),
            (None, Some(_)) if scheme.is_empty() => *given = own,
            (None, Some(number)) if own != called => new += &format!(":{number}"),
            (None, None) => report_lost_port(name, endpoint, passage),
            _ => {}
        }
        let range = host.start..port.as_ref().map_or(host.end, |(range, _)| range.end);
        if passage.text[range.clone()] != new {
            let message = format!("`{}` is now `{new}`", &passage.text[range.clone()]);
            passage.report(Rule::RewrittenAddress, Severity::Warning, &message, "if it is no address, change it back");
        }
        if !self.admits(endpoint, passage.caller) {
            let message =
                format!("the firewall of `{name}` does not let this workload in, by the source's networks or policies");
            passage.report(
                Rule::UncheckedAddress,
                Severity::Warning,
                &message,
                "if it should, add it to `inboundAllowWorkload`",
            );
        }
        let protocol = match scheme {
            _ if keys.contains("grpc") || scheme == "grpc" || scheme == "dns" => Protocol::Grpc,
            "http" | "ws" => Protocol::Http,
            _ => Protocol::Unknown,
        };
        self.named.push(index);
        self.calls.extend(
            target.map(|target| (target, passage.at, own.map(|number| Port { at: passage.at, number, protocol }))),
        );
        Some((range, new))
    }
}

fn report_lost_port(name: &str, endpoint: &Endpoint, passage: Passage) {
    let moved = endpoint.ports.iter().filter(|(port, own)| port != own);
    let moved: Vec<String> = moved.map(|(port, own)| format!("{own} in the place of {port}")).collect();
    if !moved.is_empty() {
        let message = format!(
            "the port that goes with `{name}` could not be rewritten, and the workload's differs from its Service's"
        );
        // The higher ones are mostly for metrics and consoles.
        let is_main = endpoint.ports.first_key_value().is_some_and(|(port, own)| port != own);
        let severity = if is_main { Severity::Error } else { Severity::Warning };
        passage.report(
            Rule::UncheckedAddress,
            severity,
            &message,
            &format!("have the app use {}", moved.join(", and ")),
        );
    }
}

/// The name is not quoted, since it may be part of a secret.
fn report_unknown(name: &str, address: &Address, passage: Passage) {
    let is_sure = matches!(address.form, Form::Url(_)) || address.port.is_some() && addresses::is_host_key(address.key);
    let is_short = match name.split_once('.') {
        None => name != "localhost" && !["curl", "wget"].contains(&address.key),
        Some((_, last)) => {
            last.len() > 2
                && !last.contains('.')
                && address.port.is_some()
                && !TOP_DOMAINS.split(' ').any(|top| top == last)
        }
    };
    if addresses::is_cluster_name(name) || addresses::is_dockers(name) {
        let message = "an address is the cluster's or Docker's own, and leads to nothing in the input";
        passage.report(Rule::UncheckedAddress, Severity::Error, message, WRITE_IN_FULL);
    } else if is_sure && is_short && name.starts_with(char::is_alphabetic) {
        let message = "a host has a short name that no service in the input has, and it may not resolve";
        passage.report(Rule::UncheckedAddress, Severity::Warning, message, WRITE_IN_FULL);
    }
}
