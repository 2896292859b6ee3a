use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-cidr",
    level: Level::Error,
    kinds: &["workload", "identity"],
    summary: "An address or a range of addresses is not one.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/33]}}
",
        change: ("/33", "/24"),
    },
    check: Check::Field(Selector::Text, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let holds_addresses = visit.is_item && (visit.key.ends_with("CIDR") || visit.key == "IPs");
    if holds_addresses && visit.at.text().is_some_and(|text| !text.is_empty() && super::parse_range(text).is_none()) {
        let help = "write an address such as `203.0.113.7`, or a range such as `203.0.113.0/24`";
        report.add(visit.at, format!("{} is not an address or a range", visit.at), help);
    }
}
