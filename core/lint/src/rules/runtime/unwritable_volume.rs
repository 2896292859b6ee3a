use crate::prelude::*;
use crate::rules::storage::mounted_disks;

pub static RULE: Rule = Rule {
    name: "unwritable-volume",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload runs as a user other than root, and mounts a volume set that only root can write to.",
    reason: "A new ext4 or xfs volume belongs to root, so writes fail unless `filesystemGroupId` hands it to a group. \
             The rule goes by `runAsUser`, and cannot see a user that the image sets.",
    example: Example {
        wrong: "
kind: volumeset
name: pages
spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}
---
kind: workload
name: wiki
spec:
  type: stateful
  containers: [{name: wiki, image: 'wiki:1', volumes: [{uri: 'cpln://volumeset/pages', path: /pages}]}]
  securityOptions: {runAsUser: 1001}
",
        change: ("runAsUser: 1001", "runAsUser: 1001, filesystemGroupId: 1001"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let options = workload.get("spec.securityOptions");
    let user = options.get("runAsUser");
    if user.number().is_some_and(|id| id > 0.0)
        && !options.get("filesystemGroupId").exists()
        && let Some((_, volume_set)) = mounted_disks(workload, set).first()
    {
        let message = format!("user {user} will not be able to write to {}, which belongs to root", volume_set.id);
        report.add(user, message, format!("add `filesystemGroupId: {user}` beside it"));
    }
}
