use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "outbound-ports-replace-defaults",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "`outboundAllowPort` leaves out 443, although host names are allowed.",
    reason: "The list replaces the usual ports 80, 443 and 445, so HTTPS to those hosts stops working.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig:
    external: {outboundAllowHostname: [api.example.com], outboundAllowPort: [{number: 5432, protocol: tcp}]}
",
        change: ("[{number: 5432, protocol: tcp}]", "[{number: 5432, protocol: tcp}, {number: 443, protocol: https}]"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let firewall = workload.get("spec.firewallConfig.external");
    let ports = firewall.get("outboundAllowPort");
    let has_https = ports.items().any(|port| port.get("number").number() == Some(443.0));
    if ports.items().len() > 0 && !has_https && firewall.get("outboundAllowHostname").is_filled() {
        let help = "add `{number: 443, protocol: https}` if the workload calls its hosts over HTTPS";
        report.add(ports, "this list replaces the default ports, and lacks 443", help).on_key();
    }
}
