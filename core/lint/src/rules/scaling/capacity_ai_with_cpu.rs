use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "capacity-ai-with-cpu",
    level: Level::Error,
    kinds: &["workload"],
    summary: "Capacity AI is on for a workload that scales on CPU.",
    reason: "One moves the amount that the other measures against, so the platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {capacityAI: true, autoscaling: {metric: cpu}}
",
        change: ("capacityAI: true", "capacityAI: false"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for options in workload.options().filter(|options| options.get("autoscaling.metric").is("cpu")) {
        let enabled = options.get("capacityAI");
        if enabled.is_true() {
            let help = "turn it off, or scale on another metric";
            report.add(enabled, "Capacity AI cannot be on with `metric: cpu`", help);
        }
    }
}
