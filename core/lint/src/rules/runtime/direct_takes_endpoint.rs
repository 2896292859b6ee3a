use std::collections::HashSet;

use aileron_model::link::ResourceId;
use serde_json::Value;

use super::{has_direct_ports, http_ports, is_public};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "direct-takes-endpoint",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A public workload has a direct load balancer beside an HTTP port that nothing else serves.",
    reason: "A workload has one `cpln.app` endpoint. A direct load balancer takes it over, and HTTPS there stops. A \
             port that the balancer forwards or that metrics are read from is not reported, and nor is a workload that \
             a domain among the manifests serves.",
    example: Example {
        wrong: "
kind: workload
name: broker
spec:
  type: standard
  containers:
    - {name: broker, image: 'broker:1', ports: [{number: 8080, protocol: http}, {number: 1883, protocol: tcp}]}
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
  loadBalancer:
    direct: {enabled: true, ports: [{externalPort: 1883, protocol: TCP}]}
",
        change: ("enabled: true", "enabled: false"),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    if !has_direct_ports(workload) || !is_public(workload) {
        return;
    }
    let direct = workload.get("spec.loadBalancer.direct");
    let forwarded = direct.get("ports").items().map(|port| port.get("containerPort").or(port.get("externalPort")));
    let scraped = workload.containers().map(|container| container.get("metrics.port"));
    let accounted_for: HashSet<_> = forwarded.chain(scraped).filter_map(|port| port.value?.as_u64()).collect();
    let is_lost = |port: &Cursor| port.value.and_then(Value::as_u64).is_some_and(|port| !accounted_for.contains(&port));
    if let Some(port) = http_ports(workload).find(is_lost)
        && !has_domain(workload, set)
    {
        let message = format!("this load balancer will take over the endpoint, ending HTTPS to port {port}");
        report.add(direct.get("enabled"), message, "serve that port through a domain, or from another workload");
    }
}

/// A domain serves a workload by a route, or by a link to its whole GVC.
fn has_domain(workload: &Manifest, set: &Set) -> bool {
    let is_served = |id: &ResourceId| set.referrers(id).any(|referrer| referrer.id.kind.name == "domain");
    is_served(workload.id) || workload.id.parent().is_some_and(|gvc| is_served(&gvc))
}
