use std::net::IpAddr;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "withdrawn-cluster-value",
    level: Level::Warning,
    kinds: &["mk8s"],
    summary: "A cluster has a value that the platform used to accept.",
    reason: "The vendor's newest validators refuse the expander `price`, and a firewall address with no prefix length. \
             Where such an address is still accepted, the firewall ignores it, and so keeps that client out.",
    example: Example {
        wrong: "
kind: mk8s
name: lab
spec:
  version: 1.34.2
  firewall: [{sourceCIDR: 203.0.113.7}]
  provider: {generic: {location: aws-us-east-2}}
",
        change: ("203.0.113.7", "203.0.113.7/32"),
    },
    check: Check::Resource(check),
};

fn check(cluster: &Manifest, report: &mut Report) {
    for entry in cluster.get("spec.firewall").items() {
        let source = entry.key("sourceCIDR");
        let Some(address) = source.text().and_then(|text| text.parse::<IpAddr>().ok()) else { continue };
        let length = if address.is_ipv4() { 32 } else { 128 };
        let message = format!("{source} has no prefix length, so the platform refuses or ignores it");
        report.add(source, message, format!("write `{address}/{length}`"));
    }
    for (_, provider) in cluster.get("spec.provider").entries() {
        for expander in provider.get("autoscaler.expander").items() {
            if expander.is("price") {
                let help = "use `least-waste`, `most-pods` or `random`";
                report.add(expander, "the platform may no longer accept the expander `price`", help);
            }
        }
    }
}
