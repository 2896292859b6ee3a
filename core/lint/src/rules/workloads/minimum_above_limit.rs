use crate::prelude::*;
use crate::rules::workload_parts::{CPU, MEMORY};

pub static RULE: Rule = Rule {
    name: "minimum-above-limit",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`minCpu` is above `cpu`, or `minMemory` above `memory`.",
    reason: "The platform refuses it. Left out, `cpu` is 50m and `memory` 128Mi.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', minCpu: 100m}]
",
        change: ("minCpu: 100m", "minCpu: 100m, cpu: 100m"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for (container, amount) in workload.containers().flat_map(|container| [(container, CPU), (container, MEMORY)]) {
        let Some((least, most)) = amount.min(container).zip(amount.max(container)) else { continue };
        if least > most {
            let (at, (min_key, max_key)) = (container.get(amount.min_key), (amount.min_key, amount.max_key));
            let message = format!("`{min_key}` is {at}, above `{max_key}`, which is {}", amount.format(most));
            report.add(at, message, format!("lower `{min_key}` or raise `{max_key}`"));
        }
    }
}
