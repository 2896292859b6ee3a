use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use crate::prelude::*;

const PRIVATE: [IpNet; 7] = [
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(10, 0, 0, 0)), 8),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(172, 16, 0, 0)), 12),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(192, 168, 0, 0)), 16),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(127, 0, 0, 0)), 8),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(169, 254, 0, 0)), 16),
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(100, 64, 0, 0)), 10),
    IpNet::new_assert(IpAddr::V6(Ipv6Addr::new(0xfc00, 0, 0, 0, 0, 0, 0, 0)), 7),
];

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

fn is_private(range: IpNet) -> bool {
    PRIVATE.iter().any(|network| network.contains(&range))
}

#[cfg(test)]
mod tests {
    use super::super::parse_range;
    use super::*;

    #[test]
    fn a_range_is_private_only_if_all_of_it_is() {
        for text in [
            "10.1.2.3/8",
            "172.31.255.255",
            "192.168.0.0/16",
            "127.0.0.1",
            "169.254.0.0/24",
            "100.127.0.0/16",
            "fd00::/7",
        ] {
            assert!(is_private(parse_range(text).unwrap()), "{text}");
        }
        for text in
            ["10.0.0.0/7", "172.32.0.0", "172.15.255.255", "100.128.0.0", "0.0.0.0/0", "fc00::/6", "::ffff:10.0.0.1"]
        {
            assert!(!is_private(parse_range(text).unwrap()), "{text}");
        }
    }
}
