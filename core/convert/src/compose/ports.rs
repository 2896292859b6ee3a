//! A service's `ports` and `expose`.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use crate::app::{Exposure, Port, Protocol, Workload};
use crate::known;
use crate::report::Rule;
use crate::source::Field;

pub const LONGEST_RANGE: usize = 64;

struct Mapping<'a> {
    /// The host's address, or empty for all.
    address: &'a str,
    published: &'a str,
    target: &'a str,
    /// `cpln stack` takes a protocol such as `http` here too.
    transport: &'a str,
    app_protocol: &'a str,
}

pub fn read<'a>(service: Field<'a>, workload: &mut Workload<'a>) {
    for item in service.get("ports").items() {
        let Some(mapping) = (if item.is_map() { long_form(item) } else { item.text().map(short_form) }) else {
            continue;
        };
        let address = match mapping.address.trim_matches(['[', ']']) {
            "" => None,
            address => {
                address.parse::<IpAddr>().map_err(|_| item.refuse("the host's address must be an IP address")).ok()
            }
        };
        let is_data_store = mapping.published.parse().is_ok_and(known::is_data_store_port);
        for port in listen(item, &mapping, workload) {
            let reason = match address.map(|address| address.to_canonical()) {
                Some(address) if address.is_loopback() => "it is bound to loopback",
                Some(address) if is_private(address) => "it is bound to a private address",
                _ if is_data_store => "it is a data store's",
                _ => {
                    workload.exposures.push(Exposure { at: item, port, ranges: Vec::new(), is_routed: false });
                    continue;
                }
            };
            let help = "reach it from your machine with `cpln port-forward`";
            item.warn(Rule::NotPublic, format!("port {port} is not public, since {reason}"), help);
        }
    }
    for item in service.get("expose").items() {
        if let Some(text) = item.text() {
            listen(item, &short_form(text), workload);
        }
    }
}

fn is_private(address: IpAddr) -> bool {
    match address {
        // Tailscale and carriers use 100.64.0.0/10.
        IpAddr::V4(address) => {
            address.is_private() || address.is_link_local() || matches!(address.octets(), [100, 64..128, ..])
        }
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    }
}

/// `[[ADDRESS:]PUBLISHED:]TARGET[/PROTOCOL]`.
fn short_form(text: &str) -> Mapping<'_> {
    let (ports, transport) = text.split_once('/').unwrap_or((text, ""));
    let mut parts = ports.rsplitn(3, ':');
    let [target, published, address] = [(); 3].map(|()| parts.next().unwrap_or_default());
    Mapping { address, published, target, transport, app_protocol: "" }
}

fn long_form(item: Field<'_>) -> Option<Mapping<'_>> {
    item.no_effect("name mode");
    let [address, published, transport, app_protocol] =
        ["host_ip", "published", "protocol", "app_protocol"].map(|key| item.get(key).text().unwrap_or_default());
    Some(Mapping { address, published, target: item.required("target")?, transport, app_protocol })
}

/// Gives the ports that were added.
fn listen<'a>(at: Field<'a>, mapping: &Mapping, workload: &mut Workload<'a>) -> Vec<u16> {
    let is_published_valid = matches!(mapping.published, "" | "0") || range(mapping.published).is_some();
    let Some(numbers) = range(mapping.target).filter(|_| is_published_valid) else {
        at.refuse("a port is a number from 1 to 65535, or a range such as 8000-8010");
        return Vec::new();
    };
    let protocol = match mapping.transport.to_ascii_lowercase().as_str() {
        "" | "tcp" => Protocol::named(mapping.app_protocol),
        named @ ("http" | "http2" | "grpc") => Protocol::named(named),
        named @ ("udp" | "sctp") => {
            let message =
                format!("port {}/{named} is left out: workloads call each other over TCP only", mapping.target);
            at.error(Rule::Unsupported, message, "to take UDP from the internet, set `loadBalancer.direct`");
            return Vec::new();
        }
        _ => {
            at.refuse("a port's protocol is tcp, udp, http, http2 or grpc");
            return Vec::new();
        }
    };
    if numbers.len() > LONGEST_RANGE {
        let message = format!("a range of more than {LONGEST_RANGE} ports is left out");
        at.error(Rule::Unsupported, message, "list the ports that are needed");
        return Vec::new();
    }
    for number in numbers.clone() {
        workload.listen(Port { at, number, protocol });
    }
    numbers.collect()
}

fn range(text: &str) -> Option<RangeInclusive<u16>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| *range.start() > 0 && !range.is_empty())
}
