use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "header-filter",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A header filter has both `allowedValues` and `blockedValues`.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig: {external: {http: {inboundHeaderFilter: [{key: X-Team, allowedValues: [a], blockedValues: [b]}]}}}
",
        change: (", blockedValues: [b]", ""),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for filter in workload.get("spec.firewallConfig.external.http.inboundHeaderFilter").items() {
        let blocked = filter.get("blockedValues");
        if filter.get("allowedValues").exists() && blocked.exists() {
            report.add(blocked, "the filter both allows and blocks values", "keep one list").on_key();
        }
    }
}
