use std::collections::HashSet;

use crate::prelude::*;

/// In GB.
const PAPERSPACE_DISKS: [f64; 6] = [50.0, 100.0, 250.0, 500.0, 1000.0, 2000.0];

pub static RULE: Rule = Rule {
    name: "invalid-node-pool",
    level: Level::Error,
    kinds: &["mk8s"],
    summary: "A node pool has a size that it cannot have, or the name of a pool in another list.",
    reason: "The platform refuses the cluster. Neither `minSize` nor `onDemandBaseCapacity` may be above `maxSize`, \
             Paperspace has boot disks of six sizes, and the pools that you join yourself share their names with the \
             others.",
    example: Example {
        wrong: "
kind: mk8s
name: training
spec:
  version: 1.34.2
  provider:
    oblivus:
      datacenter: OSL1
      tokenSecretLink: //secret/oblivus
      nodePools: [{name: gpu, flavor: L40_x2, minSize: 3, maxSize: 2}]
",
        change: ("maxSize: 2", "maxSize: 3"),
    },
    check: Check::Resource(check),
};

fn check(cluster: &Manifest, report: &mut Report) {
    for (provider_name, provider) in cluster.get("spec.provider").entries() {
        let mut names = HashSet::new();
        for pool in provider.key("nodePools").items() {
            names.extend(pool.key("name").text());
            check_counts(pool, report);
            if provider_name == "paperspace" {
                check_paperspace_disk(pool.key("bootDiskSize"), report);
            }
        }
        // A name that one list repeats is `duplicate-item`.
        for pool in provider.key("unmanagedNodePools").or(provider.key("dedicatedServerNodePools")).items() {
            let name = pool.key("name");
            if name.text().is_some_and(|name| names.remove(name)) {
                report.add(name, format!("a pool in `nodePools` is named {name} too"), "rename one of them");
            }
        }
    }
}

fn check_counts(pool: Cursor, report: &mut Report) {
    let Some(most) = pool.key("maxSize").number() else { return };
    for key in ["minSize", "onDemandBaseCapacity"] {
        let count = pool.key(key);
        if count.number().is_some_and(|count| count > most) {
            let message = format!("`{key}` is {count}, above `maxSize`, which is {most}");
            report.add(count, message, format!("lower `{key}` or raise `maxSize`"));
            return;
        }
    }
}

fn check_paperspace_disk(size: Cursor, report: &mut Report) {
    if size.number().is_some_and(|size| !PAPERSPACE_DISKS.contains(&size)) {
        report.add(size, format!("Paperspace has no boot disk of {size} GB"), "use 50, 100, 250, 500, 1000 or 2000");
    }
}
