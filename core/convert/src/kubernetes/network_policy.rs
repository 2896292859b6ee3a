//! NetworkPolicies as firewalls. Those know workloads and address ranges, and no ports.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use ipnet::IpNet;

use super::Cluster;
use super::objects::{DEFAULT_NAMESPACE, Object, labels};
use super::selector::{Labels, Pod, Selector};
use crate::app::{ANYWHERE, Exposure, Outbound, Workload};
use crate::known;
use crate::report::{Rule, Severity};
use crate::source::Field;

const NAME_LABEL: &str = "kubernetes.io/metadata.name";
const DNS_PORT: &str = "53";
/// What the labels of an ingress controller, or of its namespace, have in them.
const CONTROLLERS: &str = "ingress gateway traefik nginx istio envoy contour kong haproxy kube-system";

/// One item of a policy's `ingress` or `egress`.
#[derive(Default)]
struct Allowed<'a> {
    /// It names no peers, and so lets in or out everything.
    is_all: bool,
    /// `None` for all of the app's.
    workloads: Option<BTreeSet<usize>>,
    ranges: Vec<&'a str>,
    exceptions: Vec<&'a str>,
    /// It may select the pods or the load balancer that serve Ingresses.
    has_controller: bool,
    /// None for all.
    ports: Vec<Ports<'a>>,
}

struct Ports<'a> {
    /// A number or a name; none for all.
    first: Option<&'a str>,
    last: Option<u16>,
    is_tcp: bool,
}

impl Allowed<'_> {
    fn has_port(&self, number: u16, pod: &Pod) -> bool {
        let has = |Ports { first, last, is_tcp }: &Ports| {
            let Some(first) = first else { return *is_tcp };
            let first = first.parse().ok().or_else(|| pod.named_ports.get(first).copied());
            *is_tcp && first.is_some_and(|first| (first..=last.unwrap_or(first)).contains(&number))
        };
        self.ports.is_empty() || self.ports.iter().any(has)
    }
}

/// `None` where no policy restricts a workload.
type Rules<'a> = Option<Vec<Rc<Allowed<'a>>>>;

pub fn read<'a>(cluster: &mut Cluster<'a, '_>) {
    let mut namespaces: HashMap<&str, Labels> = HashMap::default();
    for pod in &cluster.pods.all {
        namespaces.entry(pod.namespace).or_insert_with(|| {
            let object = cluster.objects.find("Namespace", (DEFAULT_NAMESPACE, pod.namespace));
            let own = object.map(|object| labels(object.at.get("metadata.labels"))).unwrap_or_default();
            own.into_iter().chain([(NAME_LABEL, pod.namespace)]).collect()
        });
    }
    let [mut ingress, mut egress]: [Vec<Rules>; 2] = [(); 2].map(|()| vec![None; cluster.app.workloads.len()]);
    for policy in cluster.objects.of_kind("NetworkPolicy") {
        let spec = policy.at.get("spec");
        let selected =
            cluster.pods.select(&Selector::read(spec.get("podSelector")), |namespace| namespace == policy.namespace);
        let types: Vec<_> =
            spec.get("policyTypes").items().filter_map(|item| item.choice(&["Ingress", "Egress"])).collect();
        let directions = [
            (&mut ingress, spec.get("ingress"), "from", types.is_empty() || types.contains(&"Ingress")),
            (
                &mut egress,
                spec.get("egress"),
                "to",
                types.is_empty() && spec.get("egress").is_filled() || types.contains(&"Egress"),
            ),
        ];
        for (all, items, peers, is_in_force) in directions {
            let mut rules = Vec::new();
            for item in items.items() {
                let allowed = read_rule(item, peers, policy, &namespaces, cluster);
                // The platform always answers DNS, and carries nothing else but TCP.
                if allowed.ports.is_empty()
                    || allowed.ports.iter().any(|ports| ports.is_tcp && ports.first != Some(DNS_PORT))
                {
                    report_ports(item, peers == "to", &allowed, &selected, cluster);
                    rules.push(Rc::new(allowed));
                }
            }
            for index in selected.iter().take_while(|_| is_in_force && spec.may_copy(size_of_val(&rules[..]))) {
                all[*index].get_or_insert_default().extend(rules.iter().cloned());
            }
        }
    }
    set_callers(&ingress, &egress, &mut cluster.app.workloads);
    for (index, workload) in cluster.app.workloads.iter_mut().enumerate() {
        if let Some(rules) = &ingress[index] {
            workload.exposures.retain_mut(|exposure| narrow(exposure, rules, &cluster.pods.all[index]));
            workload.blocked_clients = rules.iter().flat_map(|rule| &rule.exceptions).copied().collect();
        }
        if let Some(rules) = egress[index].as_ref().filter(|rules| !rules.iter().any(|rule| rule.is_all)) {
            let all = |of: for<'r> fn(&'r Allowed<'a>) -> &'r Vec<&'a str>| {
                BTreeSet::from_iter(rules.iter().flat_map(|rule| of(rule)))
                    .into_iter()
                    .map(|range| (*range).to_owned())
                    .collect()
            };
            workload.outbound = Outbound { allowed: all(|rule| &rule.ranges), blocked: all(|rule| &rule.exceptions) };
        }
    }
}

fn read_rule<'a>(
    rule: Field<'a>,
    peers: &'static str,
    policy: Object<'a>,
    namespaces: &HashMap<&str, Labels>,
    cluster: &Cluster<'a, '_>,
) -> Allowed<'a> {
    let (mut allowed, mut workloads) =
        (Allowed { is_all: !rule.get(peers).is_filled(), ..Allowed::default() }, BTreeSet::new());
    for peer in rule.get(peers).items() {
        let block = peer.get("ipBlock");
        if block.exists() {
            allowed.ranges.extend(block.required("cidr"));
            allowed.exceptions.extend(block.get("except").texts());
            continue;
        }
        let of_namespaces = Some(peer.get("namespaceSelector")).filter(|field| field.exists()).map(Selector::read);
        let of_pods = Selector::read(peer.get("podSelector"));
        let is_in_namespace = |name: &str| match &of_namespaces {
            Some(selector) => namespaces.get(name).is_some_and(|labels| selector.matches(labels)),
            None => name == policy.namespace,
        };
        let found = cluster.pods.select(&of_pods, is_in_namespace);
        let is_everything = of_pods.is_empty() && of_namespaces.as_ref().is_some_and(Selector::is_empty);
        let is_named = of_namespaces
            .iter()
            .chain([&of_pods])
            .any(|selector| CONTROLLERS.split(' ').any(|word| selector.mentions(word)));
        allowed.has_controller |= is_everything || is_named && found.is_empty();
        workloads.extend(found);
    }
    // A cloud's load balancer calls from the cluster's own network.
    allowed.has_controller |= allowed.ranges.iter().any(|range| known::is_private_address(range));
    let is_some = !allowed.is_all
        && workloads.len() < cluster.pods.all.len()
        && rule.may_copy(workloads.len() * size_of::<usize>());
    allowed.workloads = is_some.then_some(workloads);
    for port in rule.get("ports").items() {
        let is_tcp = port.get("protocol").choice(&["TCP", "UDP", "SCTP"]).is_none_or(|protocol| protocol == "TCP");
        allowed.ports.push(Ports { first: port.get("port").text(), last: port.get("endPort").number(), is_tcp });
    }
    allowed
}

fn report_ports(rule: Field, is_egress: bool, allowed: &Allowed, selected: &[usize], cluster: &Cluster) {
    let has_more = |index: &usize| {
        cluster.app.workloads[*index].ports().any(|port| !allowed.has_port(port.number, &cluster.pods.all[*index]))
    };
    let is_outward = is_egress && (allowed.workloads.is_none() || !allowed.ranges.is_empty());
    let mut targets =
        allowed.workloads.iter().flatten().filter(|_| is_egress).chain(selected.iter().filter(|_| !is_egress));
    if !allowed.ports.is_empty() && (is_outward || targets.any(has_more)) {
        let help = if is_outward {
            "list them in `outboundAllowPort`"
        } else {
            "remove the ports that need no callers from the workload"
        };
        rule.get("ports").warn(
            Rule::Unsupported,
            "the firewall lets these peers use every port, and not only these",
            help,
        );
    }
}

/// A call needs the leave of both ends.
fn set_callers(ingress: &[Rules], egress: &[Rules], workloads: &mut [Workload]) {
    let restricts = |rules: &&Vec<Rc<Allowed>>| rules.iter().all(|rule| rule.workloads.is_some());
    let has = |rules: &[Rc<Allowed>], index| {
        rules.iter().flat_map(|rule| &rule.workloads).any(|peers| peers.contains(&index))
    };
    let (count, is_any_confined) = (workloads.len(), egress.iter().flatten().any(|rules| restricts(&rules)));
    for (index, workload) in workloads.iter_mut().enumerate() {
        let mut callers: BTreeSet<usize> = match ingress[index].as_ref().filter(restricts) {
            Some(rules) => rules.iter().flat_map(|rule| &rule.workloads).flatten().copied().collect(),
            None if is_any_confined => (0..count).collect(),
            None => continue,
        };
        if !workload.name.at.may_copy(callers.len() * size_of::<usize>()) {
            return;
        }
        callers.retain(|caller| egress[*caller].as_ref().filter(restricts).is_none_or(|rules| has(rules, index)));
        workload.callers = (callers.len() < count).then(|| Rc::new(callers));
    }
}

/// Gives whether any client on the internet is left.
fn narrow<'a>(exposure: &mut Exposure<'a>, rules: &[Rc<Allowed<'a>>], pod: &Pod) -> bool {
    let rules: Vec<_> = rules.iter().filter(|rule| rule.has_port(exposure.port, pod)).collect();
    let is_open = |rule: &&Rc<Allowed>| {
        rule.is_all || rule.ranges.contains(&ANYWHERE) || exposure.is_routed && rule.has_controller
    };
    if rules.iter().any(is_open) {
        return true;
    }
    let allowed = rules.iter().flat_map(|rule| &rule.ranges).copied().filter(|range| !known::is_private_address(range));
    let contains = |outer: &str, inner: &str| {
        outer
            .parse::<IpNet>()
            .ok()
            .zip(inner.parse::<IpNet>().ok())
            .is_some_and(|(outer, inner)| outer.contains(&inner))
    };
    let own = if exposure.ranges.is_empty() { &[ANYWHERE][..] } else { &exposure.ranges };
    let in_both = allowed.flat_map(|one| {
        own.iter().filter_map(move |other| {
            [(one, *other), (*other, one)].into_iter().find(|(outer, inner)| contains(outer, inner))
        })
    });
    exposure.ranges = BTreeSet::from_iter(in_both.map(|(_, inner)| inner)).into_iter().collect();
    if exposure.ranges.is_empty() {
        let message =
            format!("port {} is not public, since no NetworkPolicy is seen to let outside clients in", exposure.port);
        exposure.at.report(
            Rule::NotPublic,
            Severity::Error,
            message,
            "if one does, set `firewallConfig.external.inboundAllowCIDR`",
        );
    }
    !exposure.ranges.is_empty()
}
