use super::hosts::calls;
use super::placement::{active_locations, replica_range, runs};
use crate::prelude::*;
use crate::rules::firewall::blocked_call::admits;

pub static RULE: Rule = Rule {
    name: "blocked-peers",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload's internal firewall keeps out its own replicas.",
    reason: "Calls between replicas pass through that firewall, and so does a replica's call to the workload's own \
             host name. Every replica starts, but no cluster forms. The rule looks at workloads that have \
             `replicaDirect` and several replicas, or that are given their own address.",
    example: Example {
        wrong: "
kind: workload
name: queue
gvc: prod
spec:
  type: stateful
  containers: [{name: queue, image: 'queue:1', ports: [{number: 7000, protocol: tcp}]}]
  defaultOptions: {autoscaling: {metric: disabled, minScale: 3, maxScale: 3}}
  loadBalancer: {replicaDirect: true}
  firewallConfig: {internal: {inboundAllowType: none}}
",
        change: ("none", "same-gvc"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    if admits(workload, workload.id) {
        return;
    }
    let help = "set `firewallConfig.internal.inboundAllowType` to `same-gvc`, or to `workload-list` with this workload \
                in `inboundAllowWorkload`";
    let direct = workload.get("spec.loadBalancer.replicaDirect");
    if direct.is_true() && workload.is_type(&["stateful"]) && has_several_replicas(workload, set) {
        let at = workload.get("spec.firewallConfig.internal.inboundAllowType").or(direct);
        report.add(at, "the firewall will keep the replicas from reaching each other", help);
        return;
    }
    for call in calls(workload) {
        if call.target(workload, set).is_some_and(|called| called.id == workload.id) {
            report.add(call.at, "the firewall will refuse even the workload's own calls to this address", help);
            return;
        }
    }
}

fn has_several_replicas<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>) -> bool {
    let is_several = |options| runs(workload, options) && replica_range(options).is_some_and(|(_, most)| most > 1.0);
    workload.options().any(is_several) || active_locations(workload, set).len() > 1
}
