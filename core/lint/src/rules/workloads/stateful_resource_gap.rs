use crate::prelude::*;
use crate::rules::workload_parts::{CPU, MEMORY};

pub static RULE: Rule = Rule {
    name: "stateful-resource-gap",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A stateful container's least and most CPU or memory are too far apart.",
    reason: "The platform refuses a maximum of over four times the minimum, and a gap of over 4000m or 4096Mi, unless \
             Capacity AI is on in the default options and in each location's.",
    example: Example {
        wrong: "
kind: workload
name: db
spec:
  type: stateful
  containers: [{name: db, image: 'db:1', cpu: 1, minCpu: 100m}]
",
        change: ("minCpu: 100m", "minCpu: 250m"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_type(&["stateful"]) || workload.options().all(|options| workload.has_capacity_ai(options)) {
        return;
    }
    for (container, amount, widest) in
        workload.containers().flat_map(|container| [(container, CPU, 4000.0), (container, MEMORY, 4096.0)])
    {
        let Some((least, most)) = amount.min(container).zip(amount.max(container)) else { continue };
        let lowest = (most / 4.0).max(most - widest);
        if least < lowest {
            let (at, (min_key, max_key)) = (container.get(amount.min_key), (amount.min_key, amount.max_key));
            let message =
                format!("`{min_key}` is {at}, too far below a stateful `{max_key}` of {}", amount.format(most));
            report.add(at, message, format!("raise it to `{}`, or lower `{max_key}`", amount.format(lowest.ceil())));
        }
    }
}
