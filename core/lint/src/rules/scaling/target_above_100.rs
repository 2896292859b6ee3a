use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "target-above-100",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A CPU or memory target is over 100.",
    reason: "It is a percentage, and the platform refuses more.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {metric: cpu, target: 250}}
",
        change: ("250", "80"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for options in workload.options() {
        let block = options.get("autoscaling");
        for entry in block.get("multi").items().chain([block]) {
            let (is_percentage, target) = (entry.get("metric").is_one_of(&["cpu", "memory"]), entry.get("target"));
            if is_percentage && target.number().is_some_and(|percent| percent > 100.0) {
                let help = "use 1 to 100";
                report.add(target, format!("a CPU or memory target is a percentage, and cannot be {target}"), help);
            }
        }
    }
}
