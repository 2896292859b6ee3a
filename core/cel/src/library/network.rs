//! IP addresses and ranges. An IPv4 address inside an IPv6 one is refused, since checks would disagree on its family.

use std::net::IpAddr;

use ipnet::IpNet;

use super::{Call, Function, function, is_digits, method, usable};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("ip", 1..=1, |call| usable(parse_ip(call.text(0)?))),
    function("isIP", 1..=1, |call| Ok(parse_ip(call.text(0)?).is_some().into())),
    function("ip.isCanonical", 1..=1, |call| {
        let text = call.text(0)?;
        usable(parse_ip(text).map(|address| address.to_string() == text))
    }),
    function("string", 1..=1, |call| Ok(call.ip(0)?.to_string().into())),
    method("family", 0..=0, |call| Ok(Value::Int(if call.ip(0)?.is_ipv4() { 4 } else { 6 }))),
    method("isUnspecified", 0..=0, |call| Ok(call.ip(0)?.is_unspecified().into())),
    method("isLoopback", 0..=0, |call| Ok(call.ip(0)?.is_loopback().into())),
    method("isLinkLocalUnicast", 0..=0, |call| Ok(is_link_local_unicast(call.ip(0)?).into())),
    method("isLinkLocalMulticast", 0..=0, |call| Ok(is_link_local_multicast(call.ip(0)?).into())),
    method("isGlobalUnicast", 0..=0, |call| Ok(is_global_unicast(call.ip(0)?).into())),
    function("cidr", 1..=1, |call| usable(parse_cidr(call.text(0)?))),
    function("isCIDR", 1..=1, |call| Ok(parse_cidr(call.text(0)?).is_some().into())),
    function("string", 1..=1, |call| Ok(call.cidr(0)?.to_string().into())),
    method("ip", 0..=0, |call| Ok(call.cidr(0)?.addr().into())),
    method("prefixLength", 0..=0, |call| Ok(Value::Int(call.cidr(0)?.prefix_len().into()))),
    method("masked", 0..=0, |call| Ok(call.cidr(0)?.trunc().into())),
    method("containsIP", 1..=1, |call| Ok(call.cidr(0)?.contains(&inner(call, call.ip(1), parse_ip)?).into())),
    method("containsCIDR", 1..=1, |call| Ok(call.cidr(0)?.contains(&inner(call, call.cidr(1), parse_cidr)?).into())),
];

/// The argument of `containsIP` or `containsCIDR`, which may also be given as text.
fn inner<T: Copy>(call: &Call, given: Evaluated<&T>, parse: fn(&str) -> Option<T>) -> Evaluated<T> {
    given.copied().or_else(|_| parse(call.text(1)?).ok_or(EvalError::Unusable))
}

fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn parse_cidr(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    if !is_digits(length) || length.len() > 1 && length.starts_with('0') {
        return None;
    }
    IpNet::new(parse_ip(address)?, length.parse().ok()?).ok()
}

fn is_link_local_unicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_link_local_multicast(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.is_multicast() && address.octets()[1] % 16 == 2,
    }
}

/// Private addresses are among them.
fn is_global_unicast(address: &IpAddr) -> bool {
    let is_for_many = address.is_multicast() || matches!(address, IpAddr::V4(address) if address.is_broadcast());
    !(is_for_many || address.is_unspecified() || address.is_loopback() || is_link_local_unicast(address))
}
