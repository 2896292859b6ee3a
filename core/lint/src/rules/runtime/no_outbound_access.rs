use std::net::Ipv4Addr;

use super::hosts::{hosts, lines_with};
use crate::prelude::*;

const INSIDE: [&str; 4] = [".local", ".localhost", ".internal", ".cpln.io"];

pub static RULE: Rule = Rule {
    name: "no-outbound-access",
    level: Level::Off,
    kinds: &["workload"],
    summary: "A workload is given the URL of an outside host, but its firewall lets nothing out.",
    reason: "With neither `outboundAllowCIDR` nor `outboundAllowHostname`, every call to the internet fails. The rule \
             is off until you name it or its group, since many URLs are only shown to users and never called. A \
             workload whose identity has network resources is not reported.",
    example: Example {
        wrong: "
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', env: [{name: RATES_URL, value: 'https://rates.example.com/v2'}]}
",
        change: (
            "  type: standard\n",
            "  type: standard\n  firewallConfig: {external: {outboundAllowHostname: [rates.example.com]}}\n",
        ),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    let firewall = workload.get("spec.firewallConfig.external");
    if firewall.get("outboundAllowCIDR").is_filled() || firewall.get("outboundAllowHostname").is_filled() {
        return;
    }
    if let Some(identity) = set.target(workload, workload.get("spec.identityLink"), "identity")
        && (identity.get("networkResources").is_filled() || identity.get("nativeNetworkResources").is_filled())
    {
        return;
    }
    for (at, text) in workload.texts() {
        if lines_with(text, "://").flat_map(hosts).any(|host| host.is_in_url && is_outside(host.name)) {
            let help = "add the host to `firewallConfig.external.outboundAllowHostname`";
            report.add(at, "the firewall lets nothing out, so calls to this URL will fail", help);
        }
    }
}

fn is_outside(host: &str) -> bool {
    match host.parse::<Ipv4Addr>() {
        Ok(address) => !address.is_loopback() && !address.is_unspecified() && !address.is_private(),
        Err(_) => host.contains('.') && !INSIDE.iter().any(|ending| host.ends_with(ending)),
    }
}
