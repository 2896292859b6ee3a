//! What the platform accepts and then breaks on, as the vendor measured it.

mod blocked_peers;
mod direct_takes_endpoint;
mod empty_query;
mod grpc_as_tcp;
mod hand_built_host;
mod hosts;
mod job_in_every_location;
mod metrics_port_first;
mod no_outbound_access;
mod partial_local_options;
mod placement;
mod reference_in_secret;
mod reference_in_text;
mod replica_quota;
mod short_host;
mod split_volume;
mod suspended_location;
mod unresolved_host;
mod unserved_call;
mod unsupported_binding;
mod unwritable_volume;
mod volume_set_quota;

use crate::cursor::Cursor;
use crate::manifest::Manifest;
use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "runtime",
    rules: &[
        &blocked_peers::RULE,
        &direct_takes_endpoint::RULE,
        &empty_query::RULE,
        &grpc_as_tcp::RULE,
        &hand_built_host::RULE,
        &job_in_every_location::RULE,
        &metrics_port_first::RULE,
        &no_outbound_access::RULE,
        &partial_local_options::RULE,
        &reference_in_secret::RULE,
        &reference_in_text::RULE,
        &replica_quota::RULE,
        &short_host::RULE,
        &split_volume::RULE,
        &suspended_location::RULE,
        &unresolved_host::RULE,
        &unserved_call::RULE,
        &unsupported_binding::RULE,
        &unwritable_volume::RULE,
        &volume_set_quota::RULE,
    ],
};

const SECRET_URI: &str = "cpln://secret/";

/// Far more than a workload has. It keeps a long list from being multiplied by the number of callers.
const MOST_PORTS: usize = 256;

fn is_public(workload: &Manifest) -> bool {
    workload.get("spec.firewallConfig.external.inboundAllowCIDR").is_filled()
}

fn has_direct_ports(workload: &Manifest) -> bool {
    let direct = workload.get("spec.loadBalancer.direct");
    direct.get("enabled").is_true() && direct.get("ports").is_filled()
}

/// A port that is not a number, or that is beyond those looked at, may be any.
fn listens_on(workload: &Manifest, port: u16) -> bool {
    let mut ports = workload.ports().enumerate();
    ports.any(|(index, own)| index == MOST_PORTS || own.number().is_none_or(|own| own == f64::from(port)))
}

/// The number of each port that speaks some version of HTTP.
fn http_ports<'a>(workload: &Manifest<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    workload.containers().flat_map(|container| {
        let listed = container.get("ports").items();
        let single = Some(container.get("port")).filter(|port| port.exists() && listed.len() == 0);
        listed.filter(|port| !port.get("protocol").is("tcp")).map(|port| port.get("number")).chain(single)
    })
}
