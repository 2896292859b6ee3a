use std::net::IpAddr;

use crate::manifest::Manifest;
use crate::report::Report;
use crate::rule::{Check, Example, Level, Rule};

/// Each network's first two bytes, and the length of its prefix.
const PRIVATE: [([u8; 2], u8); 6] =
    [([10, 0], 8), ([172, 16], 12), ([192, 168], 16), ([127, 0], 8), ([169, 254], 16), ([100, 64], 10)];

pub static RULE: Rule = Rule {
    name: "private-outbound-range",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "`outboundAllowCIDR` holds a private range.",
    reason: "The platform's own locations drop it without a word. It only works in a location on your own cluster.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig: {external: {outboundAllowCIDR: [10.0.0.0/16]}}
",
        change: ("10.0.0.0/16", "203.0.113.0/24"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for (at, text) in workload.get("spec.firewallConfig.external.outboundAllowCIDR").texts() {
        if super::parse_range(text).is_some_and(is_private) {
            let help = "reach a private network through an agent, in an identity's `networkResources`";
            report.add(at, format!("allowing {at} has no effect in the platform's locations"), help);
        }
    }
}

fn is_private((address, prefix): (IpAddr, u8)) -> bool {
    match address {
        IpAddr::V4(address) => PRIVATE.into_iter().any(|(network, bits)| {
            prefix >= bits && address.to_bits() >> (32 - bits) == u32::from(u16::from_be_bytes(network) >> (16 - bits))
        }),
        IpAddr::V6(address) => prefix >= 7 && address.is_unique_local(),
    }
}
