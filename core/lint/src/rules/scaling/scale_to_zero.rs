use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "scale-to-zero",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload has `minScale: 0`, but nothing could wake it.",
    reason: "The platform refuses it on a cron or vm workload, and on a standard or stateful one that does not scale \
             on `keda`, `rps` or `concurrency`. With `maxScale: 0` too, the workload is parked, which is allowed.",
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
    let Some(workload_type) = workload.workload_type().filter(|name| *name != "serverless") else { return };
    for scaling in workload.options().map(|options| options.get("autoscaling")) {
        let least = scaling.get("minScale");
        if least.number() != Some(0.0) || scaling.get("maxScale").number() == Some(0.0) {
            continue;
        }
        if matches!(workload_type, "cron" | "vm") {
            let help = "use `minScale: 1`; to stop the workload, set `suspend: true`";
            report.add(least, format!("a {workload_type} workload cannot scale to zero"), help);
        } else if !scaling.get("metric").is("keda") && !super::follows_requests(workload, scaling) {
            let message = format!("a {workload_type} workload only scales to zero with KEDA, or on requests with Kata");
            report.add(
                least,
                message,
                "use `minScale: 1` or `metric: keda`; to stop the workload, set `suspend: true`",
            );
        }
    }
}
