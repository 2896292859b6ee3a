use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "min-above-max-scale",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`minScale` is above `maxScale`.",
    reason: "The platform refuses it. Left out, `maxScale` is 5, in a location's options too.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {metric: cpu, minScale: 6}}
",
        change: ("minScale: 6", "minScale: 6, maxScale: 6"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for options in workload.options() {
        let (least, most) = (options.get("autoscaling.minScale"), options.get("autoscaling.maxScale"));
        let (Some(minimum), Some(limit)) = (least.number(), most.number_or(5.0)) else { continue };
        if minimum > limit {
            let default = if most.exists() { "" } else { " by default" };
            let message = format!("`minScale` is {least}, above `maxScale`, which is {limit}{default}");
            report.add(least, message, "lower `minScale` or raise `maxScale`");
        }
    }
}
