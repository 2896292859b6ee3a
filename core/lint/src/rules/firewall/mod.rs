//! What a workload lets in and out.

pub(super) mod blocked_call;
mod caller_without_gvc;
mod header_filter;
mod invalid_cidr;
mod invalid_hostname;
mod invalid_regex;
mod outbound_ports_replace_defaults;
mod private_outbound_range;
mod unreachable_workload;

use std::net::IpAddr;

use ipnet::IpNet;

use crate::rule::Group;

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
pub(super) fn parse_range(text: &str) -> Option<IpNet> {
    // Not `IpNet`'s own parser, which refuses a bare address and a padded length such as `/024`.
    match text.split_once('/') {
        None => Some(parse_address(text)?.into()),
        Some((_, prefix)) if prefix.starts_with('+') => None,
        Some((address, prefix)) => IpNet::new(parse_address(address)?, prefix.parse().ok()?).ok(),
    }
}

/// The platform takes octets that are padded with zeros, which Rust does not.
fn parse_address(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok();
    }
    let mut parts = text.split('.');
    let mut octets = [0u8; 4];
    for octet in &mut octets {
        *octet = parts.next().filter(|part| part.len() <= 3 && !part.starts_with('+'))?.parse().ok()?;
    }
    parts.next().is_none().then(|| octets.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_an_address_with_or_without_a_length() {
        for (text, range) in [
            ("203.0.113.7", "203.0.113.7/32"),
            ("203.0.113.7/0", "203.0.113.7/0"),
            ("203.0.113.0/024", "203.0.113.0/24"),
            ("203.000.113.07", "203.0.113.7/32"),
            ("2001:DB8::", "2001:db8::/128"),
            ("2001:db8::/0128", "2001:db8::/128"),
            ("::ffff:203.0.113.7/96", "::ffff:203.0.113.7/96"),
        ] {
            assert_eq!(parse_range(text).unwrap().to_string(), range);
        }
        for length in ["/", "/33", "/+8", "/-0", "/ 8", "/8/8", "/256", " "] {
            assert_eq!(parse_range(&format!("203.0.113.0{length}")), None, "{length}");
        }
        for text in ["", "/8", "203.0.113", "203.0.113.0007", "203.0.113.256", "2001:db8::/129", "fe80::1%1", "[::1]"] {
            assert_eq!(parse_range(text), None, "{text}");
        }
    }
}
