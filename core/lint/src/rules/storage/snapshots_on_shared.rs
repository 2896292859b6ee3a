use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "snapshots-on-shared",
    level: Level::Warning,
    kinds: &["volumeset"],
    summary: "A shared volume set has a snapshot schedule.",
    reason: "The platform takes snapshots only of ext4 and xfs volumes, though its validator accepts the setting.",
    example: Example {
        wrong: "
kind: volumeset
name: files
spec:
  initialCapacity: 10
  fileSystemType: shared
  snapshots: {schedule: 0 3 * * *}
",
        change: ("shared", "xfs\n  performanceClass: general-purpose-ssd"),
    },
    check: Check::Resource(check),
};

fn check(volume_set: &Manifest, report: &mut Report) {
    let snapshots = volume_set.get("spec.snapshots");
    if volume_set.get("spec.fileSystemType").is("shared") && snapshots.entries().any(|(_, value)| value.is_filled()) {
        report.add(snapshots, "the shared file system has no snapshots", "remove `snapshots`").on_key();
    }
}
