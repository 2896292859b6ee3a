use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "kata-with-multi",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload with the tag `cpln/kata` has `rps` among several metrics.",
    reason: "Kata scales on requests only as the one metric. The vendor's validator refuses the mix, but that is \
             newer than its clients.",
    example: Example {
        wrong: "
kind: workload
name: api
tags: {cpln/kata: true}
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {multi: [{metric: cpu}, {metric: rps}]}}
",
        change: ("metric: rps", "metric: memory"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_kata() {
        return;
    }
    for entry in workload.options().flat_map(|options| options.get("autoscaling.multi").items()) {
        let metric = entry.get("metric");
        if metric.is("rps") {
            report.add(metric, "on Kata, `rps` cannot be one of several metrics", "remove it, or scale on it alone");
        }
    }
}
