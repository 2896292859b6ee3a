//! NetworkPolicies as firewalls. Those know workloads and address ranges, and no ports.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::Cluster;
use super::objects::{DEFAULT_NAMESPACE, Object, labels};
use super::selector::{Labels, Selector};
use crate::app::{ANYWHERE, Outbound, Workload};
use crate::report::Rule;
use crate::source::Field;

const NAME_LABEL: &str = "kubernetes.io/metadata.name";
const DNS_PORT: &str = "53";

/// What the policies let in to one workload, or out of it.
#[derive(Clone, Default)]
struct Allowed<'a> {
    is_all: bool,
    workloads: BTreeSet<usize>,
    ranges: BTreeSet<&'a str>,
    exceptions: BTreeSet<&'a str>,
    /// Pods of other namespaces, among which an ingress controller may be.
    has_other_namespaces: bool,
}

impl<'a> Allowed<'a> {
    fn add(&mut self, other: &Allowed<'a>) {
        self.is_all |= other.is_all;
        self.has_other_namespaces |= other.has_other_namespaces;
        self.workloads.extend(&other.workloads);
        self.ranges.extend(&other.ranges);
        self.exceptions.extend(&other.exceptions);
    }

    fn has(&self, workload: usize) -> bool {
        self.is_all || self.workloads.contains(&workload)
    }
}

pub fn read<'a>(cluster: &mut Cluster<'a, '_>) {
    let count = cluster.app.workloads.len();
    let mut namespaces: HashMap<&str, Labels> = HashMap::default();
    for pod in &cluster.pods.all {
        namespaces.entry(pod.namespace).or_insert_with(|| {
            let object = cluster.objects.find("Namespace", (DEFAULT_NAMESPACE, pod.namespace));
            let own = object.map(|object| labels(object.at.get("metadata.labels"))).unwrap_or_default();
            own.into_iter().chain([(NAME_LABEL, pod.namespace)]).collect()
        });
    }
    // `None` where no policy restricts it.
    let (mut ingress, mut egress) = (vec![None::<Allowed>; count], vec![None::<Allowed>; count]);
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
        for (all, rules, peers, is_in_force) in directions {
            let mut allowed = Allowed::default();
            for rule in rules.items() {
                allowed.add(&read_rule(rule, peers, policy, &selected, &namespaces, cluster));
            }
            let size = (allowed.workloads.len() + allowed.ranges.len() + allowed.exceptions.len()) * size_of::<&str>();
            for index in selected.iter().take_while(|_| is_in_force && spec.may_copy(size)) {
                all[*index].get_or_insert_default().add(&allowed);
            }
        }
    }
    set_callers(&ingress, &egress, &mut cluster.app.workloads);
    for ((workload, ingress), egress) in cluster.app.workloads.iter_mut().zip(ingress).zip(egress) {
        if let Some(allowed) = ingress.filter(|allowed| !allowed.is_all) {
            narrow_exposures(&allowed, workload);
        }
        if let Some(Allowed { ranges, exceptions, .. }) = egress.filter(|allowed| !allowed.is_all) {
            let [allowed, blocked] = [ranges, exceptions].map(|all| all.into_iter().map(str::to_owned).collect());
            workload.outbound = Outbound { allowed, blocked };
        }
    }
}

fn read_rule<'a>(
    rule: Field<'a>,
    peers_key: &'static str,
    policy: Object<'a>,
    selected: &[usize],
    namespaces: &HashMap<&str, Labels>,
    cluster: &Cluster<'a, '_>,
) -> Allowed<'a> {
    let mut allowed = Allowed { is_all: !rule.get(peers_key).is_filled(), ..Allowed::default() };
    for peer in rule.get(peers_key).items() {
        let block = peer.get("ipBlock");
        if block.exists() {
            allowed.ranges.extend(block.required("cidr"));
            allowed.exceptions.extend(block.get("except").texts());
            continue;
        }
        let of_namespaces = Some(peer.get("namespaceSelector")).filter(|field| field.exists()).map(Selector::read);
        allowed.has_other_namespaces |= of_namespaces.is_some();
        let is_in_namespace = |name: &str| match &of_namespaces {
            Some(selector) => namespaces.get(name).is_some_and(|labels| selector.matches(labels)),
            None => name == policy.namespace,
        };
        allowed.workloads.extend(cluster.pods.select(&Selector::read(peer.get("podSelector")), is_in_namespace));
    }

    let mut ports = BTreeSet::new();
    for port in rule.get("ports").items() {
        port.no_effect("protocol endPort");
        ports.extend(port.get("port").text());
    }
    // The platform always answers DNS.
    if ports.remove(DNS_PORT) && ports.is_empty() {
        return Allowed::default();
    }
    let is_wider = |index: &usize| {
        let is_named = |number| {
            cluster.pods.all[*index].named_ports.iter().any(|(name, own)| *own == number && ports.contains(name))
        };
        cluster.app.workloads[*index]
            .ports()
            .any(|port| !ports.contains(port.number.to_string().as_str()) && !is_named(port.number))
    };
    let is_outward = peers_key == "to" && (allowed.is_all || !allowed.ranges.is_empty());
    let is_wider = if peers_key == "to" {
        is_outward || allowed.workloads.iter().any(is_wider)
    } else {
        selected.iter().any(is_wider)
    };
    if !ports.is_empty() && is_wider {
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
    allowed
}

/// A call needs the leave of both ends.
fn set_callers(ingress: &[Option<Allowed>], egress: &[Option<Allowed>], workloads: &mut [Workload]) {
    let restricts = |allowed: &Option<Allowed>| allowed.as_ref().is_some_and(|allowed| !allowed.is_all);
    let (count, is_any_restricted) = (workloads.len(), egress.iter().any(restricts));
    for (index, workload) in workloads.iter_mut().enumerate() {
        let mut callers: BTreeSet<usize> = match &ingress[index] {
            Some(allowed) if !allowed.is_all => allowed.workloads.clone(),
            _ if is_any_restricted && workload.name.at.may_copy(count * size_of::<usize>()) => (0..count).collect(),
            _ => continue,
        };
        callers.retain(|caller| egress[*caller].as_ref().is_none_or(|allowed| allowed.has(index)));
        workload.callers = (callers.len() < count || restricts(&ingress[index])).then(|| Rc::new(callers));
    }
}

fn narrow_exposures<'a>(allowed: &Allowed<'a>, workload: &mut Workload<'a>) {
    workload.exposures.retain_mut(|exposure| {
        if exposure.is_routed && allowed.has_other_namespaces {
            return true;
        }
        if allowed.ranges.is_empty() {
            let message =
                format!("port {} is not public, since a NetworkPolicy lets no outside client in", exposure.port);
            exposure.at.warn(Rule::NotPublic, message, "to open it, set `firewallConfig.external.inboundAllowCIDR`");
            return false;
        }
        if exposure.ranges.is_empty() && !allowed.ranges.contains(ANYWHERE) {
            exposure.ranges = allowed.ranges.iter().copied().collect();
        }
        true
    });
    workload.blocked_clients = allowed.exceptions.iter().copied().collect();
}
