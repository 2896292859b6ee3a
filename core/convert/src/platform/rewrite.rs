//! Points each address of a service at its workload, and at the port that this listens on.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::addresses::{self, Address, Form};
use super::names::Names;
use crate::app::{App, Container, Endpoint, Port, Protocol, Store, Target, Text, Variable, Volume};
use crate::known;
use crate::report::{Rule, Severity};
use crate::source::Field;

/// How the names of variables end whose value may equal a service's name and be no host.
const PLAIN_ENDINGS: [&str; 20] = [
    "user",
    "username",
    "db",
    "database",
    "name",
    "type",
    "driver",
    "connection",
    "engine",
    "dialect",
    "adapter",
    "client",
    "backend",
    "store",
    "storage",
    "provider",
    "mode",
    "role",
    "vendor",
    "id",
];
const ANY_ADDRESS: &str = "0.0.0.0";

struct Rewriter<'r, 'a> {
    names: &'r Names,
    endpoints: &'r [Endpoint<'a>],
    hosts: &'r HashMap<(String, String), Vec<usize>>,
    callers: Vec<Option<Rc<BTreeSet<usize>>>>,
    ports: Vec<HashSet<u16>>,
    /// Each endpoint that was named since this was last taken.
    named: Vec<usize>,
    /// Each workload that was named, with the port if there was one.
    calls: Vec<(usize, Field<'a>, Option<Port<'a>>)>,
}

/// Whose text it is.
#[derive(Clone, Copy)]
struct Caller<'s> {
    scope: &'s str,
    /// A store has none.
    workload: Option<usize>,
}

/// A variable, or a key of a store.
struct Setting<'s, 'a> {
    label: &'s str,
    at: Field<'a>,
    text: &'s mut String,
}

pub fn rewrite(app: &mut App, names: &Names) {
    let mut rewriter = Rewriter {
        names,
        endpoints: &app.endpoints,
        hosts: &app.hosts,
        callers: app.workloads.iter().map(|workload| workload.callers.clone()).collect(),
        ports: app.workloads.iter().map(|workload| workload.ports().map(|port| port.number).collect()).collect(),
        named: Vec::new(),
        calls: Vec::new(),
    };
    let of_stores: Vec<HashSet<usize>> = app.stores.iter_mut().map(|store| rewriter.store(store)).collect();
    let mut all_named: HashSet<usize> = of_stores.iter().flatten().copied().collect();
    for (index, workload) in app.workloads.iter_mut().enumerate() {
        for container in &mut workload.containers {
            rewriter.container(container, Caller { scope: &workload.name.scope, workload: Some(index) });
        }
        let named: HashSet<usize> = rewriter.named.drain(..).collect();
        let mounts = || workload.containers.iter().flat_map(|container| &container.mounts);
        // Each of Compose's workloads has one endpoint, with the same index.
        for (other, at) in workload.dependencies.iter().filter(|(other, _)| !named.contains(other)) {
            if !mounts()
                .any(|mount| matches!(mount.source, Volume::Store(store, _) if of_stores[store].contains(other)))
            {
                report_unnamed(*at, &names.host(*other), "none of its settings names this service");
            }
        }
        all_named.extend(named);
    }
    for (endpoint, index) in app.endpoints.iter().zip(0..).filter(|(endpoint, _)| endpoint.expects_callers) {
        let is_served = matches!(endpoint.target, Target::Workload(own) if !app.workloads[own].exposures.is_empty());
        if !all_named.contains(&index) && !is_served {
            let port = endpoint.ports.values().next().map(|port| format!(":{port}")).unwrap_or_default();
            report_unnamed(
                endpoint.at,
                &(rewriter.host(endpoint) + &port),
                "no setting in the input names this Service",
            );
        }
    }

    // Docker needs no list of ports, and the platform does.
    let calls = rewriter.calls;
    for (workload, port) in calls.iter().filter_map(|(workload, _, port)| Some((*workload, (*port)?))) {
        app.workloads[workload].listen(port);
    }
    let dependencies =
        app.workloads.iter().flat_map(|workload| &workload.dependencies).map(|(other, at)| (*other, *at, false));
    for (workload, at, is_sure) in calls.iter().map(|(workload, at, _)| (*workload, *at, true)).chain(dependencies) {
        if app.workloads[workload].ports().next().is_none() {
            let message =
                format!("no port of {} is known, and only a listed port can be called", names.workloads[workload]);
            let severity = if is_sure { Severity::Error } else { Severity::Warning };
            at.report(Rule::UncheckedAddress, severity, message, "list its port, as with `expose`, and convert again");
        }
    }
}

fn report_unnamed(at: Field, address: &str, cause: &str) {
    let message = format!("{cause}, and a bare name in an image or in code may not resolve");
    at.warn(Rule::UncheckedAddress, message, format!("have its callers use {address}"));
}

impl<'a> Rewriter<'_, 'a> {
    /// Gives the endpoints that it names.
    fn store(&mut self, store: &mut Store<'a>) -> HashSet<usize> {
        let as_text = |(key, (at, bytes)): (&String, &(Field<'a>, Vec<u8>))| {
            Some((key.clone(), *at, String::from_utf8(bytes.clone()).ok()?))
        };
        let mut texts: Vec<_> = store.entries.iter().filter_map(as_text).collect();
        let settings = texts.iter_mut().map(|(label, at, text)| Setting { label, at: *at, text });
        self.settings(settings.collect(), Caller { scope: &store.name.scope, workload: None });
        store.entries.extend(texts.into_iter().map(|(key, at, text)| (key, (at, text.into_bytes()))));
        self.named.drain(..).collect()
    }

    fn container(&mut self, container: &mut Container<'a>, caller: Caller) {
        let settings = container.variables.iter_mut().filter_map(|(label, variable)| match variable {
            Variable::Text(Text { at, text, .. }) => Some(Setting { label, at: *at, text }),
            _ => None,
        });
        self.settings(settings.collect(), caller);
        self.words(&mut container.command, caller);
        self.words(&mut container.args, caller);
        for script in container.scripts() {
            self.words(script, caller);
        }
    }

    fn words(&mut self, words: &mut [Text<'a>], caller: Caller) {
        let (mut flag, mut given) = (String::new(), None);
        for Text { at, text, .. } in words {
            let next_flag =
                if text.starts_with('-') && !text.contains([' ', '=']) { text.clone() } else { String::new() };
            self.text(Setting { label: &flag, at: *at, text }, &mut given, caller);
            flag = next_flag;
        }
    }

    /// The port of `DB_HOST` is in `DB_PORT`.
    fn settings(&mut self, mut settings: Vec<Setting<'_, 'a>>, caller: Caller) {
        let indices: HashMap<String, usize> =
            settings.iter().map(|setting| setting.label.to_ascii_lowercase()).zip(0..).collect();
        let mut new_ports = Vec::new();
        for index in 0..settings.len() {
            let label = settings[index].label.to_ascii_lowercase();
            let stem = ["hostname", "host", "server", "address", "addr"]
                .into_iter()
                .find_map(|ending| label.strip_suffix(ending));
            let beside = stem.and_then(|stem| indices.get(&format!("{stem}port"))).copied();
            let written = beside.and_then(|beside| settings[beside].text.parse().ok());
            let (mut port, Setting { label, at, text }) = (written, &mut settings[index]);
            self.text(Setting { label, at: *at, text }, &mut port, caller);
            new_ports.extend(beside.zip(port).filter(|_| port != written));
        }
        for (index, port) in new_ports {
            let Setting { at, text, .. } = &mut settings[index];
            at.warn(
                Rule::RewrittenAddress,
                format!("port {text} is now {port}, where the workload listens"),
                "check that it is that host's port",
            );
            **text = port.to_string();
        }
    }

    /// `given` is the port of a host that has none here, and is changed with it.
    fn text(&mut self, Setting { label, at, text }: Setting<'_, 'a>, given: &mut Option<u16>, caller: Caller) {
        let found = addresses::find(label, text);
        let is_credential =
            !found.is_empty() && aileron_lint::credentials(label, text).first() == Some(&(0..text.len()));
        // In nginx's `proxy_pass http://app`, the name may be that of an `upstream` block.
        let is_block =
            |address: &Address| address.key == "upstream" && text[address.host.end..].trim_start().starts_with('{');
        let blocks: HashSet<&str> =
            found.iter().filter(|address| is_block(address)).map(|address| &text[address.host.clone()]).collect();
        let mut edits = Vec::new();
        for address in &found {
            let is_url = matches!(address.form, Form::Url(_));
            let is_of_block =
                address.port.is_none() && (is_url || is_block(address)) && blocks.contains(&text[address.host.clone()]);
            if !is_of_block && (is_url || !is_credential) {
                edits.extend(self.address(address, (label, at, text), given, caller));
            }
        }
        if found.is_empty() {
            self.doubt(label, at, text, caller);
        }
        let (mut rewritten, mut done) = (String::new(), 0);
        for (range, new) in edits {
            if let Some(gap) = text.get(done..range.start).filter(|_| at.may_copy(new.len())) {
                rewritten.extend([gap, &new]);
                done = range.end;
            }
        }
        if done > 0 {
            *text = rewritten + &text[done..];
        }
    }

    /// A value that is just another service's name, under a name that says nothing of it.
    fn doubt(&self, label: &str, at: Field, text: &str, caller: Caller) {
        let lower = label.to_ascii_lowercase();
        if !label.is_empty()
            && caller.workload.is_some()
            && let Some(endpoint) = self.resolve(text, caller).map(|index| &self.endpoints[index])
            && workload_of(endpoint) != caller.workload
            && !PLAIN_ENDINGS.iter().any(|ending| lower.ends_with(ending))
            && aileron_lint::credentials(label, text).is_empty()
        {
            let message =
                format!("{label} holds a service's name, which is kept, since nothing shows that it is a host");
            at.warn(Rule::UncheckedAddress, message, format!("if it is one, write {}", self.host(endpoint)));
        }
    }

    /// Of several with one name, the first that lets the caller in.
    fn resolve(&self, host: &str, caller: Caller) -> Option<usize> {
        const LONGEST_HOST: usize = 253;
        let host = Some(host).filter(|host| host.len() <= LONGEST_HOST)?.to_ascii_lowercase();
        let all = [caller.scope, ""].into_iter().find_map(|scope| self.hosts.get(&(scope.to_owned(), host.clone())))?;
        let admits = |index: &&usize| {
            let callers = workload_of(&self.endpoints[**index]).and_then(|workload| self.callers[workload].as_ref());
            callers.zip(caller.workload).is_none_or(|(callers, caller)| callers.contains(&caller))
        };
        all.iter().find(admits).or(all.first()).copied()
    }

    fn host(&self, endpoint: &Endpoint) -> String {
        match &endpoint.target {
            Target::Workload(workload) => self.names.host(*workload),
            Target::Replica(workload, number) => format!("{0}-{number}.{0}", self.names.workloads[*workload]),
            Target::Outside(host) => host.clone(),
        }
    }

    /// The edit for one address.
    fn address(
        &mut self,
        address: &Address,
        (label, at, text): (&str, Field<'a>, &str),
        given: &mut Option<u16>,
        caller: Caller,
    ) -> Option<(Range<usize>, String)> {
        let Address { host, port, form, key } = address;
        let (name, written) = (&text[host.clone()], port.as_ref().map(|(_, number)| *number));
        let Some(index) = self.resolve(name, caller) else {
            report_unknown(name, address, at);
            return None;
        };
        let (endpoint, keys) = (&self.endpoints[index], format!("{label} {key}").to_ascii_lowercase());
        let target = workload_of(endpoint);
        let is_known = |port| {
            endpoint.ports.contains_key(&port) || target.is_some_and(|target| self.ports[target].contains(&port))
        };
        if *form == Form::BeforeNumber && !written.is_some_and(is_known) {
            return None;
        }
        let (is_own, is_advertised) = (target.is_some() && target == caller.workload, keys.contains("advertise"));
        let is_bound = (is_own || caller.workload.is_none())
            && !is_advertised
            && (keys.contains("listen") || keys.contains("bind"));
        if is_bound {
            let message =
                format!("`{name}` is now {ANY_ADDRESS}, since a replica cannot listen on its workload's address");
            at.warn(Rule::RewrittenAddress, message, "check that it is an address to listen on");
            return Some((host.clone(), ANY_ADDRESS.to_owned()));
        }
        if is_own && *form == Form::Host && written.is_none() && !is_advertised {
            return None;
        }

        let scheme = if let Form::Url(scheme) = form { *scheme } else { "" };
        let is_open = text[host.end..].starts_with(':') && written.is_none();
        let implied = if scheme.is_empty() { *given } else { known::default_port(scheme) }.filter(|_| !is_open);
        let called = written.or(implied);
        let own = called.map(|port| endpoint.ports.get(&port).copied().unwrap_or(port));
        let (end, mut new) = (port.as_ref().map_or(host.end, |(range, _)| range.end), self.host(endpoint));
        match (port, own) {
            (Some((range, _)), Some(own)) => new += &format!("{}{own}", &text[range.start - 1..range.start]),
            (None, Some(own)) if own != called? && !scheme.is_empty() => new += &format!(":{own}"),
            (None, Some(_)) if scheme.is_empty() => *given = own,
            (None, None) if !endpoint.ports.is_empty() && endpoint.ports.iter().all(|(port, own)| port != own) => {
                let ports = endpoint.ports.iter().map(|(port, own)| format!("{own} in the place of {port}"));
                let message = format!(
                    "the port that goes with `{name}` is not here, and the workload's differs from its Service's"
                );
                at.error(
                    Rule::UncheckedAddress,
                    message,
                    format!("have the app use {}", ports.collect::<Vec<_>>().join(", and ")),
                );
            }
            _ => {}
        }
        let message = format!("`{}` is now `{new}`", &text[host.start..end]);
        at.warn(Rule::RewrittenAddress, message, "if it is no address, change it back");
        self.named.push(index);
        let protocol = match scheme {
            _ if keys.contains("grpc") || scheme == "grpc" => Protocol::Grpc,
            "http" | "ws" => Protocol::Http,
            _ => Protocol::Unknown,
        };
        self.calls.extend(target.map(|target| (target, at, own.map(|number| Port { at, number, protocol }))));
        Some((host.start..end, new))
    }
}

fn workload_of(endpoint: &Endpoint) -> Option<usize> {
    match endpoint.target {
        Target::Workload(workload) | Target::Replica(workload, _) => Some(workload),
        Target::Outside(_) => None,
    }
}

/// The name is not quoted, since it may be part of a secret.
fn report_unknown(name: &str, address: &Address, at: Field) {
    let is_sure = matches!(address.form, Form::Url(_)) || address.port.is_some() && addresses::is_host_key(address.key);
    if addresses::is_cluster_name(name) || name.ends_with(".docker.internal") {
        let message = "an address here is of the cluster or of Docker's host, and leads to nothing in the input";
        at.error(Rule::UncheckedAddress, message, "write WORKLOAD.GVC.cpln.local, or an address on the internet");
    } else if is_sure && name.starts_with(char::is_alphabetic) && !name.contains('.') && name != "localhost" {
        let message = "a host here has a bare name that no service in the input has, and it may not resolve";
        at.warn(Rule::UncheckedAddress, message, "write WORKLOAD.GVC.cpln.local, or an address on the internet");
    }
}
