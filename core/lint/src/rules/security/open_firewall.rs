use crate::prelude::*;
use crate::rules::firewall::parse_range;

pub static RULE: Rule = Rule {
    name: "open-firewall",
    level: Level::Off,
    kinds: &["workload"],
    summary: "A firewall lets in, or out to, the whole internet.",
    reason: "A public site needs that; suppress the rule there, so that each exception is on record.",
    example: Example {
        wrong: "
kind: workload
name: admin
spec:
  type: standard
  containers: [{name: admin, image: 'admin:1'}]
  firewallConfig: {external: {inboundAllowCIDR: [0.0.0.0/0]}}
",
        change: ("0.0.0.0/0", "203.0.113.0/24"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let firewall = workload.get("spec.firewallConfig.external");
    for (key, message) in [
        ("inboundAllowCIDR", "the whole internet can reach this workload"),
        ("outboundAllowCIDR", "this workload can reach the whole internet"),
    ] {
        // Two halves are the whole too.
        let mut ranges = firewall.get(key).texts();
        if let Some((at, _)) = ranges.find(|(_, text)| parse_range(text).is_some_and(|range| range.prefix_len() <= 1)) {
            report.add(at, message, "list only the addresses that it needs");
        }
    }
}
