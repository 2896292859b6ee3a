use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unreachable-workload",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload has a load balancer of its own, but its firewall lets nobody in.",
    reason: "All traffic is denied unless it is allowed, also what comes through a direct load balancer.",
    example: Example {
        wrong: "
kind: workload
name: db
spec:
  type: standard
  containers: [{name: db, image: 'db:1', ports: [{number: 5432, protocol: tcp}]}]
  loadBalancer:
    direct: {enabled: true, ports: [{externalPort: 5432, protocol: TCP}]}
",
        change: (
            "  type: standard\n",
            "  type: standard\n  firewallConfig: {external: {inboundAllowCIDR: [203.0.113.0/24]}}\n",
        ),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let enabled = workload.get("spec.loadBalancer.direct.enabled");
    if enabled.is_true() && !workload.get("spec.firewallConfig.external.inboundAllowCIDR").is_filled() {
        let help = "add the clients' addresses to `firewallConfig.external.inboundAllowCIDR`";
        report.add(enabled, "the firewall lets nobody in through this load balancer", help);
    }
}
