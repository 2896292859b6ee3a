use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "never-reaches-zero",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload has `minScale: 0`, but never gets there.",
    reason: "A serverless workload that scales on CPU or memory keeps one replica up, to be measured. A standard or \
             stateful one that scales on requests only reaches zero with the tag `cpln/kata`.",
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
    for scaling in workload.options().map(|options| options.get("autoscaling")) {
        let (least, metric) = (scaling.get("minScale"), scaling.get("metric"));
        if least.number() != Some(0.0) || scaling.get("maxScale").number() == Some(0.0) {
            continue;
        }
        if workload.is_type(&["serverless"]) && metric.is_one_of(&["cpu", "memory"]) {
            report.add(least, format!("scaling on {metric} never reaches zero"), "scale on `concurrency` or `rps`");
        } else if workload.is_type(&["standard", "stateful"])
            && super::follows_requests(workload, scaling)
            && !workload.is_kata()
        {
            let help = "use `minScale: 1`, `metric: keda` or the tag `cpln/kata: true`";
            report.add(least, "without Kata, scaling on requests never reaches zero", help);
        }
    }
}
