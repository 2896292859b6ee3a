use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "performance-class",
    level: Level::Error,
    kinds: &["volumeset"],
    summary: "A volume set's class does not suit its file system or size.",
    reason: "`high-throughput-ssd` starts at 200 GB, and the class `shared` is only for the file system `shared`.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {performanceClass: high-throughput-ssd, initialCapacity: 100}
",
        change: ("100", "200"),
    },
    check: Check::Resource(check),
};

fn check(volume_set: &Manifest, report: &mut Report) {
    let (class, capacity) = (volume_set.get("spec.performanceClass"), volume_set.get("spec.initialCapacity"));
    // The shared file system gets its own class, whichever is written.
    if volume_set.get("spec.fileSystemType").is("shared") {
        return;
    }
    if class.is("shared") {
        let help = "use `general-purpose-ssd`, or `fileSystemType: shared`";
        report.add(class, "the class `shared` is only for the shared file system", help);
    }
    if class.is("high-throughput-ssd") && capacity.number().is_some_and(|gigabytes| gigabytes < 200.0) {
        let help = "use at least 200, or the class `general-purpose-ssd`";
        report.add(capacity, format!("{capacity} GB is too small for `high-throughput-ssd`"), help);
    }
}
