use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "capacity-ai-with-multi",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "Capacity AI is on for a workload that scales on several metrics.",
    reason: "The platform's documentation rules the two out together.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {capacityAI: true, autoscaling: {multi: [{metric: rps, target: 50}]}}
",
        change: ("capacityAI: true", "capacityAI: false"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for options in workload.scaling_options().filter(|options| options.get("autoscaling.multi").is_filled()) {
        let enabled = options.get("capacityAI");
        if enabled.is_true() {
            report.add(enabled, "Capacity AI does not go with `multi`", "turn it off, or scale on one metric");
        }
    }
}
