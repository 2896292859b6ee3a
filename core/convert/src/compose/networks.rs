//! Which services reach each other, and by which names.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::HashMap;

use super::{Services, is_external};
use crate::app::{App, Endpoint, Outbound, Target};
use crate::known;
use crate::report::{DO_WITHOUT, Rule};
use crate::source::{Field, Unsupported};

const DEFAULT: &str = "default";

const UNSUPPORTED_IN_NETWORK: &[Unsupported] = &[
    Unsupported::warning(
        "driver=bridge|overlay driver_opts enable_ipv6 enable_ipv4=true",
        "the platform runs the network",
        DO_WITHOUT,
    ),
    Unsupported::warning("ipam", "the platform chooses the addresses", "use host names in the place of addresses"),
];
const UNSUPPORTED_IN_MEMBER: &[Unsupported] = &[
    Unsupported::error(
        "ipv4_address ipv6_address link_local_ips",
        "a workload has no fixed address",
        "give its callers its host name",
    ),
    Unsupported::warning(
        "mac_address driver_opts interface_name priority gw_priority",
        "the platform runs the network",
        DO_WITHOUT,
    ),
];

/// Two definitions with one `name` are one network.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Network<'a> {
    name: &'a str,
    is_internal: bool,
}

pub fn read<'a>(root: Field<'a>, services: &Services<'a>, indices: &HashMap<&str, usize>, app: &mut App<'a>) {
    let mut defined = HashMap::from_iter([(DEFAULT, Network { name: DEFAULT, is_internal: false })]);
    for (name, network) in root.get("networks").entries() {
        network.leave_out(UNSUPPORTED_IN_NETWORK);
        network.no_effect("attachable");
        if is_external(network) {
            let message =
                "containers outside this project are not let in by the firewall, nor are their names rewritten";
            network.warn(Rule::Unsupported, message, "add their workloads to `firewallConfig.internal`");
        }
        let is_internal = network.get("internal").is_true();
        defined.insert(name, Network { name: network.get("name").word().unwrap_or(name), is_internal });
    }

    let (mut members, mut joined) = (HashMap::<Network, Vec<usize>>::default(), Vec::new());
    for (index, (name, service)) in services.iter().enumerate() {
        let endpoint =
            Endpoint { at: *service, target: Target::Workload(index), ports: BTreeMap::new(), expects_callers: false };
        app.endpoints.push(endpoint);
        app.add_host("", name, index);
        let networks = networks_of(*service, index, &defined, app);
        for network in &networks {
            members.entry(*network).or_default().push(index);
        }
        if networks.iter().all(|network| network.is_internal) {
            isolate(index, app);
        }
        joined.push(networks);
    }
    // After the services' own names, which win.
    for (index, (name, service)) in services.iter().enumerate() {
        for key in ["container_name", "hostname"] {
            add_alias(service.get(key), index, app);
        }
        for link in service.get("links").items() {
            let text = link.text().unwrap_or_default();
            let (target, alias) = text.split_once(':').unwrap_or((text, text));
            let Some(&target) = indices.get(target) else {
                link.refuse(format!("there is no service `{target}`"));
                continue;
            };
            app.add_host(name, alias, target);
            app.workloads[index].dependencies.push((target, link));
        }
    }

    // Services on the same networks share one set.
    let mut sets: HashMap<&BTreeSet<Network>, Option<Rc<BTreeSet<usize>>>> = HashMap::default();
    for (workload, networks) in app.workloads.iter_mut().zip(&joined) {
        let callers = sets.entry(networks).or_insert_with(|| {
            let groups = || networks.iter().filter_map(|network| members.get(network));
            let is_open = groups().any(|group| group.len() == services.len());
            let size = groups().map(Vec::len).sum::<usize>() * size_of::<usize>();
            let callers: BTreeSet<usize> =
                (!is_open && workload.name.at.may_copy(size)).then(|| groups().flatten().copied().collect())?;
            (callers.len() < services.len()).then(|| Rc::new(callers))
        });
        workload.callers = callers.clone();
    }
}

fn networks_of<'a>(
    service: Field<'a>,
    index: usize,
    defined: &HashMap<&str, Network<'a>>,
    app: &mut App<'a>,
) -> BTreeSet<Network<'a>> {
    let mut networks = BTreeSet::new();
    for (name, member) in service.get("networks").entries() {
        if !defined.contains_key(name) {
            member.refuse(format!("the network `{name}` is not defined under `networks`"));
        }
        member.leave_out(UNSUPPORTED_IN_MEMBER);
        for alias in member.get("aliases").items() {
            add_alias(alias, index, app);
        }
        networks.extend(defined.get(name));
    }
    let mode = service.get("network_mode");
    match mode.word() {
        Some("none") => return BTreeSet::new(),
        None | Some("bridge" | DEFAULT) => {}
        Some("host") => {
            let message = "there is no host's network to join, so only the ports that it lists can be reached";
            mode.error(Rule::Unsupported, message, "replace this with `ports`");
        }
        Some(_) => {
            let message = "it gets a network of its own, so `localhost` no longer leads to the other container";
            mode.error(Rule::Unsupported, message, "move its container into the other's workload");
        }
    }
    if networks.is_empty() {
        networks.extend(defined.get(DEFAULT));
    }
    networks
}

/// Where a real domain stands in a setting, it is mostly for browsers.
fn add_alias(alias: Field, index: usize, app: &mut App) {
    match alias.word() {
        Some(name) if known::is_private_name(name) => app.add_host("", name, index),
        Some(name) => {
            let message = format!("{name} is kept wherever it stands, and leads where public DNS says");
            alias.warn(Rule::UncheckedAddress, message, "route that domain to this workload");
        }
        None => {}
    }
}

/// Docker gives such a container no route out, and publishes none of its ports.
fn isolate(index: usize, app: &mut App) {
    let workload = &mut app.workloads[index];
    workload.outbound = Outbound::default();
    for exposure in workload.exposures.drain(..) {
        let message = format!("port {} is not public, since the service has only internal networks", exposure.port);
        exposure.at.warn(Rule::NotPublic, message, "to open it, set `firewallConfig.external.inboundAllowCIDR`");
    }
}
