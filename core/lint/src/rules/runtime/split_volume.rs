use super::placement::{active_locations, replica_range, runs};
use crate::prelude::*;
use crate::rules::storage::mounted_disks;

pub static RULE: Rule = Rule {
    name: "split-volume",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload with a volume set runs in several locations, or scales on load.",
    reason: "Each location has its own volume and, unless the file system is `shared`, so has each replica. A new one \
             starts empty, and requests see different data depending on where they land. A workload with \
             `replicaDirect` is taken to copy its data itself, and so is one with a fixed number of replicas in one \
             location.",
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
  defaultOptions: {autoscaling: {metric: cpu, minScale: 1, maxScale: 3}}
",
        change: ("maxScale: 3", "maxScale: 1"),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    let mut references = workload.references.iter();
    let Some(first) = references.find(|reference| reference.target.kind.name == "volumeset") else { return };
    if workload.get("spec.loadBalancer.replicaDirect").is_true() {
        return;
    }
    let count = active_locations(workload, set).len();
    if count > 1 {
        let message = format!("each of the workload's {count} locations will have its own data in {}", first.target);
        let help = "run it in one location; if its replicas copy their data, set `loadBalancer.replicaDirect`";
        report.add(first.at, message, help);
        return;
    }
    let scales =
        |options| runs(workload, options) && replica_range(options).is_some_and(|(least, most)| most > least.max(1.0));
    if workload.is_type(&["stateful"])
        && workload.options().any(scales)
        && let Some((uri, volume_set)) = mounted_disks(workload, set).first()
    {
        let message =
            format!("each replica that autoscaling adds will have its own, empty volume of {}", volume_set.id);
        report.add(*uri, message, "set `minScale` and `maxScale` to 1, or use `fileSystemType: shared`");
    }
}
