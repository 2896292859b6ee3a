//! Services: the names and ports by which workloads are called.

use super::Cluster;
use super::access::{self, Access};
use super::container::{is_tcp, protocol_of};
use super::objects::Object;
use super::selector::Selector;
use crate::app::{Endpoint, Exposure, Port, Protocol, Target};
use crate::known;
use crate::report::{DO_WITHOUT, Rule, Severity};
use crate::source::{Field, Unsupported};

/// Of a StatefulSet, so many replicas are known by name.
const MOST_NAMED_REPLICAS: u32 = 64;

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::warning(
        "sessionAffinity=None sessionAffinityConfig",
        "any replica may get a client's next request",
        "keep sessions in a shared store",
    ),
    Unsupported::warning(
        "loadBalancerIP externalIPs",
        "the platform chooses the addresses",
        "for fixed ones, use an IP set",
    ),
    Unsupported::warning(
        "externalTrafficPolicy=Cluster internalTrafficPolicy=Cluster trafficDistribution publishNotReadyAddresses",
        "the platform routes the traffic",
        DO_WITHOUT,
    ),
];

pub struct Service<'a> {
    pub workload: usize,
    /// Each port's name and number, and the workload's own.
    pub ports: Vec<(Option<&'a str>, u16, u16)>,
}

pub fn read(cluster: &mut Cluster) {
    let mut aliases = Vec::new();
    for object in cluster.objects.of_kind("Service") {
        let spec = object.at.get("spec");
        spec.leave_out(UNSUPPORTED);
        spec.no_effect(
            "clusterIP clusterIPs ipFamilies ipFamilyPolicy allocateLoadBalancerNodePorts healthCheckNodePort",
        );
        let kind = spec.get("type").choice(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
        if kind == Some("ExternalName") {
            aliases.push(object);
        } else if let Some(workload) = select(object, cluster) {
            let service = read_ports(object, workload, kind, cluster);
            name(object, &service, kind, cluster);
            cluster.services.insert(object.key(), service);
        }
    }
    for object in aliases {
        read_alias(object, cluster);
    }
}

/// An ExternalName may be that of another Service.
fn read_alias<'a>(object: Object<'a>, cluster: &mut Cluster<'a, '_>) {
    let spec = object.at.get("spec");
    for port in spec.get("ports").items() {
        port.no_effect("name port targetPort protocol appProtocol");
    }
    let host = spec.required("externalName").unwrap_or_default().trim_end_matches('.').to_ascii_lowercase();
    let inner =
        cluster.app.hosts.get(&(String::new(), host.clone())).and_then(|all| cluster.app.endpoints.get(*all.first()?));
    let (target, ports) = match inner.and_then(|inner| Some((Target::Workload(inner.workload()?), inner.ports.clone())))
    {
        Some(found) => found,
        None if host.contains(".svc") => {
            return spec.get("externalName").error(
                Rule::MissingObject,
                "it leads to a Service that is not in the input",
                "add that, and its workload",
            );
        }
        None => (Target::Outside(host), Default::default()),
    };
    add_hosts(object.name, object, Endpoint { at: object.at, target, ports, expects_callers: true }, cluster);
}

fn select<'a>(object: Object<'a>, cluster: &Cluster<'a, '_>) -> Option<usize> {
    let at = object.at.get("spec.selector");
    let selector = Selector::of_map(at);
    let mut selected = if selector.is_empty() {
        Vec::new()
    } else {
        cluster.pods.select(&selector, |namespace| namespace == object.namespace)
    };
    selected.retain(|index| cluster.app.workloads[*index].job.is_none());
    if selected.len() > 1 {
        // Of several, those that have a port that it names are meant.
        let targets: Vec<&str> = object
            .at
            .get("spec.ports")
            .items()
            .filter_map(|port| port.get("targetPort").or(port.get("port")).text())
            .collect();
        let serves = |index: &usize| {
            let (pod, workload) = (&cluster.pods.all[*index], &cluster.app.workloads[*index]);
            targets.iter().any(|target| {
                pod.named_ports.contains_key(target) || workload.ports().any(|port| target.parse() == Ok(port.number))
            })
        };
        if selected.iter().any(serves) {
            selected.retain(serves);
        }
    }
    match selected[..] {
        [] => {
            let message = "it selects no workload in the input, so it is left out, and its name will not resolve";
            object.at.reject(
                Rule::MissingObject,
                Severity::Error,
                message,
                "add the workload, or give its callers another address",
            );
        }
        [_] => {}
        [first, ..] => {
            let name = &cluster.app.workloads[first].name.text;
            let message = format!(
                "it selects {} workloads, and an address leads to one, so all calls go to {name}",
                selected.len()
            );
            at.error(Rule::Unsupported, message, "to split public traffic, give a domain's route `canaries`");
        }
    }
    selected.first().copied()
}

fn read_ports<'a>(object: Object<'a>, index: usize, kind: Option<&str>, cluster: &mut Cluster<'a, '_>) -> Service<'a> {
    let (spec, workload, pod) = (object.at.get("spec"), &mut cluster.app.workloads[index], &cluster.pods.all[index]);
    let mut ranges = None;
    if kind == Some("LoadBalancer") {
        let own = spec.get("loadBalancerSourceRanges").texts();
        let address = spec.get("loadBalancerIP");
        match access::read(object.at.get("metadata"), spec.get("loadBalancerClass")) {
            _ if address.text().is_some_and(known::is_private_address) => access::report_private(address),
            Access::Public(listed) => ranges = Some(if own.is_empty() { listed } else { own }),
            Access::Private | Access::Guarded => {}
        }
    } else if kind == Some("NodePort") {
        let help = "to open it, make it a LoadBalancer, or set `firewallConfig.external.inboundAllowCIDR`";
        spec.get("type").warn(Rule::NotPublic, "there are no nodes, and a NodePort is not made public", help);
    }
    let mut ports = Vec::new();
    for at in spec.get("ports").items() {
        at.no_effect("nodePort");
        let (name, declared, is_tcp) = (at.get("name").word(), at.get("appProtocol").word(), is_tcp(at));
        let target =
            at.get("targetPort").word().filter(|target| *target != "0").or(at.required("port")).unwrap_or_default();
        let Some(port) = at.get("port").number().filter(|_| is_tcp) else { continue };
        let Some(number) = target.parse().ok().or_else(|| pod.named_ports.get(target).copied()) else {
            at.error(
                Rule::MissingObject,
                format!("no container has a port `{target}`, so this is left out"),
                "name the port in the container",
            );
            continue;
        };
        // A load balancer often ends TLS at a port that is named `https`.
        let named =
            Some(protocol_of(name)).filter(|_| name != Some("https") || number == port).unwrap_or(Protocol::Unknown);
        let protocol = declared.map_or(named, |name| Protocol::named(name.trim_start_matches("kubernetes.io/")));
        workload.listen(Port { at, number, protocol });
        match ranges.clone() {
            Some(_) if name.is_some_and(known::is_other_port_name) => {
                let help = "to open it as TCP, set `loadBalancer.direct` and `inboundAllowCIDR`";
                at.warn(
                    Rule::NotPublic,
                    format!("port {number} is not public, since its name is not that of a web server's"),
                    help,
                );
            }
            Some(ranges) => {
                workload.exposures.push(Exposure { at, port: number, published: Some(port), ranges, is_routed: false })
            }
            None => {}
        }
        ports.push((name, port, number));
    }
    Service { workload: index, ports }
}

fn name<'a>(object: Object<'a>, service: &Service, kind: Option<&str>, cluster: &mut Cluster<'a, '_>) {
    // The name of a headless one leads straight to the pods, whatever the port.
    let is_headless = object.at.get("spec.clusterIP").text() == Some("None");
    let ports = service.ports.iter().filter(|_| !is_headless).map(|(_, port, own)| (*port, *own)).collect();
    let expects_callers = !is_headless && kind.is_none_or(|kind| kind == "ClusterIP");
    let index = service.workload;
    add_hosts(
        object.name,
        object,
        Endpoint { at: object.at, target: Target::Workload(index), ports, expects_callers },
        cluster,
    );
    if cluster.pods.all[index].subdomain == Some(object.name) {
        let (set, replicas) = (cluster.app.workloads[index].name.text.clone(), cluster.app.workloads[index].scale.max);
        for replica in 0..replicas.min(MOST_NAMED_REPLICAS) {
            let target = if replicas == 1 { Target::Workload(index) } else { Target::Replica(index, replica) };
            let endpoint = Endpoint { at: object.at, target, ports: Default::default(), expects_callers: false };
            add_hosts(&format!("{set}-{replica}.{}", object.name), object, endpoint, cluster);
        }
    }
}

fn add_hosts<'a>(name: &str, object: Object<'a>, endpoint: Endpoint<'a>, cluster: &mut Cluster<'a, '_>) {
    let (app, namespace) = (&mut cluster.app, object.namespace);
    app.endpoints.push(endpoint);
    let endpoint = app.endpoints.len() - 1;
    app.add_host(namespace, name, endpoint);
    for suffix in ["", ".svc", ".svc.cluster.local"] {
        app.add_host("", &format!("{name}.{namespace}{suffix}"), endpoint);
    }
}

impl Service<'_> {
    /// The workload's port behind the one that a route names. A Service with one port needs no name.
    pub fn target(&self, port: Field) -> Option<u16> {
        let Some(written) = port.word() else { return Some(self.ports.first()?.2) };
        self.ports
            .iter()
            .find(|(name, number, _)| *name == Some(written) || written.parse() == Ok(*number))
            .map(|(.., own)| *own)
    }
}
