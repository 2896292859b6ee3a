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
        let address = mapping.address.trim_matches(['[', ']']);
        let parsed = address.parse::<IpAddr>().ok();
        if parsed.is_none() && !address.is_empty() {
            item.refuse("the host's address must be an IP address");
        }
        for port in listen(item, &mapping, workload) {
            let reason = match parsed {
                Some(address) if address.to_canonical().is_loopback() => "it is bound to loopback",
                _ if known::is_private_address(address) => "it is bound to a private address",
                _ => {
                    let published = mapping.published.parse().ok();
                    workload.exposures.push(Exposure {
                        at: item,
                        port,
                        published,
                        ranges: Vec::new(),
                        is_routed: false,
                    });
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
