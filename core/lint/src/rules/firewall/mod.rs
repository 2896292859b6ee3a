//! What a workload lets in and out.

mod blocked_call;
mod caller_without_gvc;
mod header_filter;
mod invalid_cidr;
mod invalid_hostname;
mod invalid_regex;
mod outbound_ports_replace_defaults;
mod private_outbound_range;
mod unreachable_workload;

use crate::rule::Group;
use std::net::IpAddr;

pub const GROUP: Group = Group {
    name: "firewall",
    rules: &[
        &blocked_call::RULE,
        &caller_without_gvc::RULE,
        &header_filter::RULE,
        &invalid_cidr::RULE,
        &invalid_hostname::RULE,
        &invalid_regex::RULE,
        &outbound_ports_replace_defaults::RULE,
        &private_outbound_range::RULE,
        &unreachable_workload::RULE,
    ],
};

/// An address, alone or with a prefix length.
pub(super) fn parse_range(text: &str) -> Option<(IpAddr, u8)> {
    let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
    let address: IpAddr = address.parse().ok()?;
    let bits = if address.is_ipv4() { 32 } else { 128 };
    let prefix = prefix.map_or(Some(bits), |prefix| prefix.parse().ok().filter(|_| !prefix.starts_with('+')))?;
    (prefix <= bits).then_some((address, prefix))
}
