use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "volume-set-needs-stateful",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload that is not stateful mounts an ext4 or xfs volume set.",
    reason: "The platform refuses it. Only the file system `shared` can be mounted by every type.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}
---
kind: workload
name: db
spec:
  type: standard
  containers:
    - {name: db, image: 'db:1', volumes: [{uri: 'cpln://volumeset/data', path: /data}]}
",
        change: ("standard", "stateful"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let Some(workload_type @ ("serverless" | "standard" | "cron")) = workload.workload_type() else { return };
    for (uri, volume_set) in super::mounted_disks(workload, set) {
        let message = format!("a {workload_type} workload cannot mount {}, which is not shared", volume_set.id);
        report.add(uri, message, "use `type: stateful`, or a volume set with `fileSystemType: shared`");
    }
}
