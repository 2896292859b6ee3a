use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "header-filter",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A header filter does not have exactly one of `allowedValues` and `blockedValues`.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig: {external: {http: {inboundHeaderFilter: [{key: X-Team}]}}}
",
        change: ("{key: X-Team}", "{key: X-Team, allowedValues: [payments]}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for filter in workload.get("spec.firewallConfig.external.http.inboundHeaderFilter").items() {
        let blocked = filter.get("blockedValues");
        match (filter.get("allowedValues").exists(), blocked.exists()) {
            (true, true) => {
                _ = report.add(blocked, "the filter both allows and blocks values", "keep one list").on_key()
            }
            (false, false) => {
                _ = report.add(filter, "the filter has no values", "add `allowedValues` or `blockedValues`")
            }
            _ => {}
        }
    }
}
