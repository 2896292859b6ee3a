use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "conflicting-scaling",
    level: Level::Error,
    kinds: &["workload"],
    summary: "Autoscaling settings exclude one another.",
    reason: "`multi` replaces `metric` and `target`, and names each metric once. With `keda`, the triggers hold the \
             targets.",
    example: Example {
        wrong: "
kind: workload
name: worker
spec:
  type: standard
  containers: [{name: worker, image: 'worker:1'}]
  defaultOptions: {autoscaling: {metric: keda, target: 50}}
",
        change: (", target: 50", ""),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for autoscaling in workload.options().map(|options| options.get("autoscaling")) {
        let (multi, target) = (autoscaling.get("multi"), autoscaling.get("target"));
        if multi.is_filled() {
            for key in ["metric", "target"].into_iter().filter(|key| autoscaling.get(key).exists()) {
                let help = format!("remove `{key}`; each entry of `multi` has its own");
                report.add(autoscaling.get(key), format!("`{key}` cannot stand beside `multi`"), help).on_key();
            }
        } else if autoscaling.get("metric").is("keda") && target.exists() {
            report.add(target, "`target` cannot stand beside `metric: keda`", "remove it").on_key();
        }
        for metric in duplicates(multi.items().map(|entry| entry.get("metric")), |metric| metric.text()) {
            report.add(metric, format!("`multi` names {metric} twice"), "keep one entry for each metric");
        }
    }
}
