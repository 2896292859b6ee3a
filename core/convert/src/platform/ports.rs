//! Which ports a workload lists, and which of them the internet reaches.

use aileron_lint::RESERVED_PORTS;

use crate::app::{App, Check, Exposure, Port, Protocol, Workload};
use crate::known;
use crate::report::Rule;

const LEAST_PORT: u16 = 80;

pub fn is_allowed(port: u16) -> bool {
    port >= LEAST_PORT && !RESERVED_PORTS.contains(&port)
}

/// A workload that lists no port gets those that its image is known for.
pub fn add_usual(app: &mut App) {
    for workload in
        app.workloads.iter_mut().filter(|workload| workload.job.is_none() && workload.ports().next().is_none())
    {
        // The same image with another program is mostly a client.
        for container in workload.containers.iter_mut().take(1).filter(|container| container.command.is_empty()) {
            for &number in known::image(&container.image).map_or(&[][..], |image| image.ports) {
                let message = format!(
                    "it lists port {number}, where its image usually listens, since only a listed port can be called"
                );
                container.at.warn(Rule::Adjusted, message, "if it listens elsewhere, list that port");
                container.listen(Port { at: container.at, number, protocol: Protocol::Unknown });
            }
        }
    }
}

/// Leaves out the ports that the platform refuses, keeps only the exposures that hold, and puts the public port first.
pub fn settle(workload: &mut Workload) {
    let is_job = workload.job.is_some();
    for container in &mut workload.containers {
        container.ports.retain(|number, port| {
            if is_job {
                port.at.warn(
                    Rule::Unsupported,
                    format!("port {number} is left out: nothing can call a job"),
                    "to serve it, run it as a service",
                );
            } else if !is_allowed(*number) {
                let message =
                    format!("port {number} is left out: the platform keeps it, and all below {LEAST_PORT}, for itself");
                port.at.error(
                    Rule::Unsupported,
                    message,
                    "have the app listen on another, such as 8080, and convert again",
                );
            }
            if known::is_grpc_port(*number) {
                port.protocol = port.protocol.max(Protocol::Grpc);
            }
            !is_job && is_allowed(*number)
        });
        container.probes.retain(|(_, probe)| {
            let is_kept = !is_job && !matches!(probe.check, Check::Port { port, .. } if !is_allowed(port));
            if !is_kept {
                let cause = if is_job { "a job has none" } else { "so is its port" };
                probe.at.warn(
                    Rule::Unsupported,
                    format!("the probe is left out: {cause}"),
                    "check that the app does without",
                );
            }
            is_kept
        });
        if let Some((port, _)) = container.metrics.take_if(|(port, _)| !is_allowed(*port)) {
            container.at.warn(
                Rule::Unsupported,
                format!("metrics are not scraped: the platform keeps port {port} for itself"),
                "serve them on another",
            );
        }
    }
    let mut exposures = std::mem::take(&mut workload.exposures);
    exposures.retain(|exposure| can_open(exposure, workload));
    // Routes come first: the source may have opened the others to nobody but its own machine.
    exposures.sort_by_key(|exposure| !exposure.is_routed);
    if let Some(first) = exposures.first().map(|exposure| exposure.port) {
        publish(first, &exposures, workload);
    }
    workload.exposures = exposures;
}

fn can_open(Exposure { at, port, is_routed, .. }: &Exposure, workload: &mut Workload) -> bool {
    let Some(container) = workload.containers.iter_mut().find(|container| container.ports.contains_key(port)) else {
        return false;
    };
    let is_data_store =
        known::is_data_store_port(*port) || known::image(&container.image).is_some_and(|image| image.is_data_store);
    let Some(Port { protocol, .. }) = container.ports.get_mut(port) else { return false };
    let is_other = *protocol == Protocol::Tcp || *protocol == Protocol::Unknown && known::is_other_port(*port);
    match (is_routed, is_data_store, is_other) {
        (true, _, true) if *protocol == Protocol::Tcp => {
            let message = format!("port {port} seems to speak TLS or plain TCP, and the platform sends it plain HTTP");
            at.error(Rule::Adjusted, message, "have the app serve plain HTTP there; the platform ends TLS");
            *protocol = Protocol::Http;
        }
        (true, ..) | (false, false, false) => *protocol = Protocol::Http.max(*protocol),
        (false, true, _) => {
            let message = format!("port {port} is not public, since it is a data store's");
            at.warn(Rule::NotPublic, message, "reach it from your machine with `cpln port-forward`");
            return false;
        }
        (false, false, true) => {
            let message = format!("port {port} is not public, since it is not known for plain HTTP");
            at.warn(Rule::NotPublic, message, "to open it as TCP, set `loadBalancer.direct` and `inboundAllowCIDR`");
            return false;
        }
    }
    true
}

/// A workload's own URL leads to the first port of its first container.
fn publish(first: u16, exposures: &[Exposure], workload: &mut Workload) {
    workload.containers.sort_by_key(|container| !container.ports.contains_key(&first));
    for container in workload.containers.iter_mut().take(1) {
        container.ports.sort_by_cached_key(|number, _| *number != first);
    }
    for Exposure { at, port, is_routed, .. } in exposures {
        match (*port == first, is_routed) {
            (true, true) => at.warn(
                Rule::Public,
                format!("port {port} is public, at the workload's own URL too, where every path is served"),
                "guard private paths in the app",
            ),
            (true, false) => at.warn(
                Rule::Public,
                format!("port {port} is public, over HTTPS at the workload's own URL"),
                "to close it, remove `inboundAllowCIDR`",
            ),
            (false, true) => at.warn(
                Rule::Public,
                format!("port {port} is public through its route"),
                "to close it, remove the route",
            ),
            (false, false) => at.warn(
                Rule::NotPublic,
                format!("port {port} is not public, since a workload's URL leads only to {first}"),
                "route a domain to it",
            ),
        }
    }
}
