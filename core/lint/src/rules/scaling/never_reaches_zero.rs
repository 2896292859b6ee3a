use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "never-reaches-zero",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A serverless workload has `minScale: 0`, but scales on CPU or memory.",
    reason: "One replica always stays up, to be measured.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  containers: [{name: api, image: 'api:1', ports: [{number: 8080}]}]
  defaultOptions: {autoscaling: {metric: cpu, minScale: 0}}
",
        change: ("metric: cpu", "metric: rps"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_type(&["serverless"]) {
        return;
    }
    for options in workload.options() {
        let (least, metric) = (options.get("autoscaling.minScale"), workload.option(options, "autoscaling.metric"));
        let is_suspended_in = workload.option(options, "autoscaling.maxScale").number() == Some(0.0);
        if least.number() == Some(0.0) && metric.is_one_of(&["cpu", "memory"]) && !is_suspended_in {
            report.add(least, format!("scaling on {metric} never reaches zero"), "scale on `concurrency` or `rps`");
        }
    }
}
