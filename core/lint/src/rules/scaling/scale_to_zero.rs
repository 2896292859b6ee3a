use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "scale-to-zero",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A standard or stateful workload has `minScale: 0` without KEDA.",
    reason: "Nothing else could wake it, so the platform refuses it. With `maxScale: 0` too, the workload is parked, \
             which is allowed.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {autoscaling: {metric: cpu, minScale: 0}}
",
        change: ("minScale: 0", "minScale: 0, maxScale: 0"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(workload_type @ ("standard" | "stateful")) = workload.workload_type() else { return };
    for options in workload.options() {
        let least = options.get("autoscaling.minScale");
        let is_suspended_in = workload.option(options, "autoscaling.maxScale").number() == Some(0.0);
        if least.number() == Some(0.0) && !is_suspended_in && !workload.option(options, "autoscaling.metric").is("keda")
        {
            let message = format!("a {workload_type} workload only scales to zero on `metric: keda`");
            report.add(least, message, "use `minScale: 1` or KEDA; to stop the workload, set `suspend: true`");
        }
    }
}
