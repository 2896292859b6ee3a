use super::placement::{active_locations, gvc_locations, runs};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "suspended-location",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload is suspended in one location and runs in others.",
    reason: "Once that location is resumed, the others cannot reach it until the workload is deleted and made again, \
             and its status stays healthy. A scale of zero has no such effect. Nothing calls a cron workload or one \
             without ports, so those are not reported.",
    example: Example {
        wrong: "
kind: workload
name: db
gvc: prod
spec:
  type: stateful
  containers: [{name: db, image: 'db:1', ports: [{number: 5432, protocol: tcp}]}]
  firewallConfig: {internal: {inboundAllowType: same-gvc}}
  localOptions: [{location: //location/gcp-us-east1, suspend: true}]
",
        change: ("suspend: true", "autoscaling: {minScale: 0, maxScale: 0}"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let entries = workload.get("spec.localOptions").items();
    let mut suspensions = entries.map(|entry| entry.get("suspend")).filter(|suspend| suspend.is_true()).peekable();
    if suspensions.peek().is_none() || workload.is_type(&["cron"]) || workload.ports().next().is_none() {
        return;
    }
    let may_run_by_default =
        gvc_locations(workload, set).is_empty() && runs(workload, workload.get("spec.defaultOptions"));
    if !may_run_by_default && active_locations(workload, set).is_empty() {
        return;
    }
    for suspend in suspensions {
        let message = "once this location is resumed, the others will not reach it until the workload is recreated";
        report.add(suspend, message, "stop it with `autoscaling: {minScale: 0, maxScale: 0}` instead");
    }
}
