use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "never-scales",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A standard workload has a range of replicas, but no metric.",
    reason: "With Capacity AI, which is on unless turned off, the metric then becomes `disabled` and the workload \
             stays at `minScale`.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {minScale: 2, maxScale: 10}}
",
        change: ("{minScale: 2,", "{metric: rps, minScale: 2,"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_type(&["standard"]) {
        return;
    }
    for options in workload.options() {
        let setting = |keys| options.get(keys);
        let most = options.get("autoscaling.maxScale");
        let has_range =
            most.number().zip(setting("autoscaling.minScale").number_or(1.0)).is_some_and(|(most, least)| most > least);
        let has_metric = setting("autoscaling.metric").exists() || setting("autoscaling.multi").is_filled();
        if has_range && !has_metric && workload.has_capacity_ai(options) {
            let help = "set one, such as `metric: rps`";
            report.add(most, format!("without a `metric` the workload never scales to {most}"), help);
        }
    }
}
