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
        let Some((least, most)) = amount.least(container).zip(amount.most(container)) else { continue };
        if least > most {
            let (at, (least_key, most_key)) = (container.get(amount.least_key), (amount.least_key, amount.most_key));
            let message = format!("`{least_key}` is {at}, above `{most_key}`, which is {}", amount.spell(most));
            report.add(at, message, format!("lower `{least_key}` or raise `{most_key}`"));
        }
    }
}
