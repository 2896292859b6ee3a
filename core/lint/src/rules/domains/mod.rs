//! Domains, their certificates and their routes.

mod canary_weights;
mod cname_under_ns;
mod dns_mode;
mod duplicate_route;
mod generator_challenge;
mod gvc_link_conflict;
mod header_placeholder;
mod internal_domain;
mod missing_apex;
mod needs_dedicated_load_balancer;
mod overlapping_route;
mod route_match;
mod route_to_reserved_port;
mod routes_across_gvcs;
mod too_many_routes;
mod unserved_route;
mod workload_link_conflict;
mod workload_link_needs_stateful;

use std::iter::once;

use crate::cursor::Cursor;
use crate::manifest::Manifest;
use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "domains",
    rules: &[
        &canary_weights::RULE,
        &cname_under_ns::RULE,
        &dns_mode::RULE,
        &duplicate_route::RULE,
        &generator_challenge::RULE,
        &gvc_link_conflict::RULE,
        &header_placeholder::RULE,
        &internal_domain::RULE,
        &missing_apex::RULE,
        &needs_dedicated_load_balancer::RULE,
        &overlapping_route::RULE,
        &route_match::RULE,
        &route_to_reserved_port::RULE,
        &routes_across_gvcs::RULE,
        &too_many_routes::RULE,
        &unserved_route::RULE,
        &workload_link_conflict::RULE,
        &workload_link_needs_stateful::RULE,
    ],
};

/// Second levels under which a country's domains are registered, as in `example.co.uk`.
const COUNTRY_LEVELS: [&str; 5] = ["co", "com", "org", "net", "gov"];

/// The name that a domain is registered under, as far as that can be told without the public suffix list.
fn apex(name: &str) -> &str {
    let labels: Vec<&str> = name.rsplit('.').collect();
    let is_under_country =
        matches!(labels[..], [top, second, _, ..] if top.len() == 2 && COUNTRY_LEVELS.contains(&second));
    name.rmatch_indices('.').nth(if is_under_country { 2 } else { 1 }).map_or(name, |(dot, _)| &name[dot + 1..])
}

/// Whether the platform serves its zone. A `gvcLink` makes that the default.
fn is_delegated(domain: &Manifest) -> bool {
    let mode = domain.get("spec.dnsMode");
    mode.is("ns") || !mode.exists() && domain.get("spec.gvcLink").is_filled()
}

fn routes<'a>(domain: &Manifest<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    domain.get("spec.ports").items().flat_map(|port| port.get("routes").items())
}

/// How a route matches hosts, if it does.
fn host(route: Cursor) -> Cursor {
    route.get("hostPrefix").or(route.get("hostRegex"))
}

/// Each route, with its canaries and mirrors: all that have a `workloadLink` and a `port`.
fn destinations<'a>(domain: &Manifest<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    routes(domain).flat_map(|route| once(route).chain(route.get("canaries").items()).chain(route.get("mirror").items()))
}

/// The ports that speak TLS without a certificate of their own. On 443, HTTP always gets TLS.
fn ports_without_certificate<'a>(domain: &Manifest<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    let is_https = |port: Cursor| port.get("number").number_or(443.0) == Some(443.0) && !port.get("protocol").is("tcp");
    let with_tls = domain.get("spec.ports").items().filter(move |port| port.get("tls").exists() || is_https(*port));
    with_tls.filter(|port| !port.get("tls.serverCertificate.secretLink").is_filled())
}
