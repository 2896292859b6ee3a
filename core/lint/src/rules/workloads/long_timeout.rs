use crate::prelude::*;

const OVERRIDE: &str = "cpln/timeoutSecondsOverride";

pub static RULE: Rule = Rule {
    name: "long-timeout",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "`timeoutSeconds` is over 600 without the tag that allows it.",
    reason: "The tag `cpln/timeoutSecondsOverride` allows up to 3600. A cron workload serves no requests, so its \
             timeout is not reported.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {timeoutSeconds: 900}
",
        change: ("900", "600"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let tag = workload.tag(OVERRIDE);
    let stated = tag.number().or_else(|| tag.text()?.parse().ok());
    let limit = if workload.has_override_tag(OVERRIDE) { stated.unwrap_or(f64::MAX).max(600.0) } else { 600.0 };
    for timeout in workload.scaling_options().map(|options| options.get("timeoutSeconds")) {
        if timeout.number().is_some_and(|seconds| seconds > limit) {
            let help = format!("use at most {limit}, or set the tag `{OVERRIDE}: {timeout}`");
            report.add(timeout, format!("a timeout of {timeout} seconds is above the platform's limit"), help);
        }
    }
}
