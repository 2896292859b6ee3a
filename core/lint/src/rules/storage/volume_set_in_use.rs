use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "volume-set-in-use",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "Two workloads mount one volume set that is not shared.",
    reason: "An ext4 or xfs volume set belongs to one workload.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {initialCapacity: 10, fileSystemType: ext4, performanceClass: general-purpose-ssd}
---
kind: workload
name: db
spec:
  type: stateful
  containers: [{name: db, image: 'db:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]}]
---
kind: workload
name: backup
spec:
  type: stateful
  containers: [{name: tar, image: 'tar:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]}]
",
        change: ("ext4, performanceClass: general-purpose-ssd", "shared"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    for (uri, volume_set) in super::mounted_disks(workload, set) {
        let mut users = set
            .referrers(volume_set.id)
            .filter(|user| user.id.kind == workload.id.kind && user.id.gvc == workload.id.gvc);
        if let Some(first) = users.next().filter(|first| first.id != workload.id) {
            let message = format!("{} mounts {} too", first.id, volume_set.id);
            report.add(uri, message, "give each workload its own volume set, or use `fileSystemType: shared`");
        }
    }
}
