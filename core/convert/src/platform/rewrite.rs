//! Points each address of a service at its workload, and at the port that this listens on.

use foldhash::{HashMap, HashSet};

use super::addresses::{self, Address, Form};
use super::names::Names;
use super::resolver::{Caller, Passage, Resolver};
use crate::app::{App, Container, Store, StoreKind, Text, Variable, Volume};
use crate::report::{Rule, Severity};
use crate::source::Field;

/// How the names of variables end whose value may equal a service's name and be no host.
const PLAIN_ENDINGS: &str = "user username db database name type driver connection engine dialect adapter client \
    backend store storage provider mode role vendor id nodes";
/// Files that hold records, and no settings.
const DATA_ENDINGS: [&str; 6] = [".sql", ".csv", ".tsv", ".log", ".jsonl", ".md"];

/// In these a word without quotes is a name of the program's.
const CODE_ENDINGS: [&str; 7] = [".js", ".mjs", ".ts", ".py", ".rb", ".php", ".lua"];

/// A variable, a key of a store, or a word of a command.
struct Setting<'s, 'a> {
    label: &'s str,
    at: Field<'a>,
    text: &'s mut String,
}

pub fn rewrite(app: &mut App, names: &Names) {
    let mut resolver = Resolver::new(names, &app.endpoints, &app.hosts, &app.workloads);
    let users =
        app.users(app.stores.len(), |volume| if let Volume::Store(store, _) = volume { Some(*store) } else { None });
    let only_users = users.iter().map(|users| users.first().copied().filter(|_| users.len() == 1));
    let of_stores: Vec<HashSet<usize>> =
        app.stores.iter_mut().zip(only_users).map(|(store, user)| rewrite_store(store, user, &mut resolver)).collect();
    let mut all_named: HashSet<usize> = of_stores.iter().flatten().copied().collect();
    for (index, workload) in app.workloads.iter_mut().enumerate() {
        for container in &mut workload.containers {
            rewrite_container(
                container,
                Caller { scope: &workload.name.scope, workload: Some(index), is_script: false },
                &mut resolver,
            );
        }
        let named: HashSet<usize> = resolver.named.drain(..).collect();
        // Each of Compose's workloads has one endpoint, with the same index.
        for (other, at) in workload.dependencies.iter().filter(|(other, _)| !named.contains(other)) {
            if !workload
                .mounts()
                .any(|mount| matches!(mount.source, Volume::Store(store, _) if of_stores[store].contains(other)))
            {
                report_unnamed(*at, &names.host(*other), "none of its settings names this service");
            }
        }
        all_named.extend(named);
    }
    for (endpoint, index) in app.endpoints.iter().zip(0..).filter(|(endpoint, _)| endpoint.expects_callers) {
        let is_served = endpoint.workload().is_some_and(|own| !app.workloads[own].exposures.is_empty());
        if !all_named.contains(&index) && !is_served {
            let port = endpoint.ports.values().next().map(|port| format!(":{port}")).unwrap_or_default();
            report_unnamed(
                endpoint.at,
                &(resolver.host(endpoint) + &port),
                "no setting in the input names this Service",
            );
        }
    }

    // Docker needs no list of ports, and the platform does.
    let calls = resolver.calls;
    for (workload, port) in calls.iter().filter_map(|(workload, _, port)| Some((*workload, (*port)?))) {
        app.workloads[workload].listen(port);
    }
    let dependencies = app
        .workloads
        .iter()
        .flat_map(|workload| &workload.dependencies)
        .map(|(other, at)| (*other, *at, Severity::Warning));
    for (workload, at, severity) in
        calls.iter().map(|(workload, at, _)| (*workload, *at, Severity::Error)).chain(dependencies)
    {
        if app.workloads[workload].ports().next().is_none() {
            let message =
                format!("no port of {} is known, and only a listed port can be called", names.workloads[workload]);
            at.report(Rule::UncheckedAddress, severity, message, "list its port, as with `expose`, and convert again");
        }
    }
}

fn report_unnamed(at: Field, address: &str, cause: &str) {
    let message = format!("{cause}, and a bare name in an image or in code may not resolve");
    at.warn(Rule::UncheckedAddress, message, format!("have its callers use {address}"));
}

/// Gives the endpoints that it names.
fn rewrite_store<'a>(
    store: &mut Store<'a>,
    workload: Option<usize>,
    resolver: &mut Resolver<'_, 'a>,
) -> HashSet<usize> {
    let (caller, mut texts) = (Caller { scope: &store.name.scope, workload, is_script: false }, Vec::new());
    for (key, (at, bytes)) in &store.entries {
        let (Ok(text), name) =
            (str::from_utf8(bytes), if store.kind == StoreKind::File { &store.name.text } else { key })
        else {
            continue;
        };
        if !DATA_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            texts.push((key.clone(), name.clone(), *at, text.to_owned()));
        } else if addresses::find("", text)
            .iter()
            .any(|address| resolver.resolve(&text[address.host.clone()], caller).is_some())
        {
            at.warn(
                Rule::UncheckedAddress,
                "this file names a service, and is kept as it is, since it holds data",
                "rewrite any address in it",
            );
        }
    }
    rewrite_settings(
        texts.iter_mut().map(|(_, label, at, text)| Setting { label, at: *at, text }).collect(),
        caller,
        resolver,
    );
    store.entries.extend(texts.into_iter().map(|(key, _, at, text)| (key, (at, text.into_bytes()))));
    resolver.named.drain(..).collect()
}

fn rewrite_container<'a>(container: &mut Container<'a>, caller: Caller, resolver: &mut Resolver<'_, 'a>) {
    let settings = container.variables.iter_mut().filter_map(|(label, variable)| match variable {
        Variable::Text(Text { at, text, .. }) => Some(Setting { label, at: *at, text }),
        _ => None,
    });
    rewrite_settings(settings.collect(), caller, resolver);
    let kinds = [false, false].into_iter().chain(std::iter::repeat(true));
    for (words, is_script) in container.commands().zip(kinds) {
        let (flags, caller) = (Text::flags(words), Caller { is_script, ..caller });
        let settings =
            words.iter_mut().zip(&flags).map(|(Text { at, text, .. }, label)| Setting { label, at: *at, text });
        rewrite_settings(settings.collect(), caller, resolver);
    }
}

/// The port of `DB_HOST` is in `DB_PORT`, and that of `--host` after `--port`.
fn rewrite_settings<'a>(mut settings: Vec<Setting<'_, 'a>>, caller: Caller, resolver: &mut Resolver<'_, 'a>) {
    let indices: HashMap<String, usize> =
        settings.iter().map(|setting| setting.label.to_ascii_lowercase()).zip(0..).collect();
    let (mut new_ports, mut moved_hosts) = (Vec::new(), HashSet::default());
    for index in 0..settings.len() {
        let label = settings[index].label.to_ascii_lowercase();
        let stem =
            ["hostname", "host", "server", "address", "addr"].into_iter().find_map(|ending| label.strip_suffix(ending));
        // A variable that is just `PORT` is the container's own.
        let stem = stem.filter(|stem| !stem.is_empty() || caller.workload.is_none());
        let beside = stem
            .and_then(|stem| ["port", "port_number"].iter().find_map(|ending| indices.get(&format!("{stem}{ending}"))))
            .copied();
        let written = beside.and_then(|beside| settings[beside].text.parse().ok());
        let mut port = written;
        rewrite_text(&mut settings[index], &mut port, caller, resolver);
        if let Some(new) = beside.zip(port).filter(|_| port != written) {
            new_ports.push(new);
            moved_hosts.insert(settings[index].label);
        }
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
    for Setting { at, text, .. } in &settings {
        let mut uses = text.split("://$(").skip(1).filter_map(|rest| rest.split_once(')'));
        if let Some((name, _)) = uses.find(|(name, after)| moved_hosts.contains(name) && !after.starts_with(':')) {
            at.error(
                Rule::UncheckedAddress,
                format!("this URL has no port, and that of $({name}) has changed"),
                "add the port to it",
            );
        }
    }
}

fn rewrite_text<'a>(
    Setting { label, at, text }: &mut Setting<'_, 'a>,
    given: &mut Option<u16>,
    caller: Caller,
    resolver: &mut Resolver<'_, 'a>,
) {
    let found = addresses::find(label, text);
    let mut passage = Passage { caller, at: *at, label, text, line: text.trim_end().contains('\n').then_some(1) };
    let is_credential = super::shapes::is_credential(label, text);
    if found.is_empty() && !is_credential {
        return doubt(passage, resolver);
    }
    // In nginx's `proxy_pass http://app`, the name may be that of an `upstream` block.
    let is_block =
        |address: &&Address| address.key == "upstream" && text[address.host.end..].trim_start().starts_with('{');
    let blocks: HashSet<&str> = found.iter().filter(is_block).map(|address| &text[address.host.clone()]).collect();
    let is_code = CODE_ENDINGS.iter().any(|ending| label.ends_with(ending));
    let (mut rewritten, mut done, mut counted) = (String::new(), 0, 0);
    for address in &found {
        passage.line = passage.line.map(|line| line + text[counted..address.host.start].matches('\n').count());
        counted = address.host.start;
        let is_of_block =
            address.port.is_none() && address.key != "server" && blocks.contains(&text[address.host.clone()]);
        let is_bare = address.port.is_none() && address.form == Form::Host;
        let is_identifier = is_code && is_bare && !text[..address.host.start].ends_with(['"', '\'']);
        if is_of_block || is_identifier || is_credential && !matches!(address.form, Form::Url(_)) {
            continue;
        }
        if let Some((range, new)) = resolver.edit(address, passage, given)
            && let Some(gap) = text.get(done..range.start).filter(|_| at.may_copy(new.len()))
        {
            rewritten.extend([gap, &new]);
            done = range.end;
        }
    }
    if done > 0 {
        **text = rewritten + &text[done..];
    }
}

/// A value that is just another service's name, under a name that says nothing of it.
fn doubt(Passage { caller, at, label, text, .. }: Passage, resolver: &Resolver) {
    if !label.is_empty()
        && let Some((_, endpoint)) = resolver.resolve(text, caller)
        && endpoint.workload() != caller.workload
        && !PLAIN_ENDINGS.split(' ').any(|ending| label.to_ascii_lowercase().ends_with(ending))
    {
        let message = format!("{label} holds a service's name, which is kept, since nothing shows that it is a host");
        at.warn(Rule::UncheckedAddress, message, format!("if it is one, write {}", resolver.host(endpoint)));
    }
}
