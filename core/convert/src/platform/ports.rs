//! Which ports a workload lists, and which of them the internet reaches.

use aileron_lint::RESERVED_PORTS;

use crate::app::{App, Check, Container, Endpoint, Exposure, Port, Protocol, Variable, Workload};
use crate::known;
use crate::report::{DO_WITHOUT, Rule};

const LEAST_PORT: u16 = 80;
/// Some web apps have it too.
const PYTHON_DEBUGGER: u16 = 5678;

pub fn is_allowed(port: u16) -> bool {
    port >= LEAST_PORT && !RESERVED_PORTS.contains(&port)
}

/// A workload that has a host name gets the ports that its settings or its image point to, if it lists none. A data
/// store gets its usual ones even then, since a compose file often lists only that of its console.
pub fn add_usual(app: &mut App) {
    for index in app.endpoints.iter().filter(|endpoint| endpoint.ports.is_empty()).filter_map(Endpoint::workload) {
        let workload = &mut app.workloads[index];
        let has_none = workload.ports().next().is_none();
        let Some(container) = workload.containers.first_mut().filter(|_| workload.job.is_none()) else { continue };
        // The same image with another program is mostly a client.
        let image = known::image(&container.base_image)
            .filter(|image| container.command.is_empty() && (has_none || image.is_data_store));
        let (mut numbers, sign) = match configured_port(container) {
            Some(number) => (Vec::from_iter(has_none.then_some(number)), "its settings have it listen"),
            None => (image.map(|image| image.ports.to_vec()).unwrap_or_default(), "its image usually listens"),
        };
        numbers.retain(|number| !container.ports.contains_key(number));
        for number in numbers {
            let message = format!("it lists port {number}, where {sign}, since only a listed port can be called");
            container.at.warn(Rule::Adjusted, message, "if it listens elsewhere, list that port");
            container.listen(Port { at: container.at, number, protocol: Protocol::Unknown });
        }
    }
}

/// As in `PORT=3000`, `--port 3000` or `--bind 0.0.0.0:3000`.
fn configured_port(container: &Container) -> Option<u16> {
    let values = container.variables.iter().filter_map(|(name, variable)| match variable {
        Variable::Text(value) => Some((name.as_str(), value.text.as_str())),
        _ => None,
    });
    let words = || container.command.iter().chain(&container.args).map(|word| word.text.as_str());
    values.chain([""].into_iter().chain(words()).zip(words())).find_map(|(label, text)| {
        let after_mark = || ["0.0.0.0:", "://+:", "://*:", "--port="].iter().find_map(|mark| text.split_once(mark));
        let rest = if ["PORT", "--port"].contains(&label) { text } else { after_mark()?.1 };
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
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
                probe.at.warn(Rule::Unsupported, format!("the probe is left out: {cause}"), DO_WITHOUT);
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
    // The web's own ports are the app's, and another is often a console or a debugger.
    let is_web = |exposure: &Exposure| exposure.port == 80 || matches!(exposure.published, Some(80 | 443));
    exposures.sort_by_key(|exposure| (!exposure.is_routed, !is_web(exposure), exposure.port == PYTHON_DEBUGGER));
    if let Some(first) = exposures.first().map(|exposure| exposure.port) {
        publish(first, &exposures, workload);
    }
    workload.exposures = exposures;
}

fn can_open(Exposure { at, port, published, is_routed, .. }: &Exposure, workload: &mut Workload) -> bool {
    let Some(container) = workload.containers.iter_mut().find(|container| container.ports.contains_key(port)) else {
        return false;
    };
    // On a laptop, a web server is published at whichever high port is free.
    let published = published.filter(|published| *published < 1024 || !known::is_web_port(*port));
    let is_either = |is_known: fn(u16) -> bool| is_known(*port) || published.is_some_and(is_known);
    let is_data_store = is_either(known::is_data_store_port) || known::is_data_store(&container.base_image);
    let is_known = is_either(known::is_other_port)
        || known::is_tls_port(*port)
        || *port == 9000 && known::is_fast_cgi(&container.base_image);
    let Some(Port { protocol, .. }) = container.ports.get_mut(port) else { return false };
    let is_other = *protocol == Protocol::Tcp || *protocol == Protocol::Unknown && is_known;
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
