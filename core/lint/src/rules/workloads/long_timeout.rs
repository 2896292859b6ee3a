use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "long-timeout",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A serverless workload's `timeoutSeconds` is over 600.",
    reason: "The platform refuses it, whatever the workload's tags. Other types may have up to 3600.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  containers: [{name: api, image: 'api:1', ports: [{number: 8080}]}]
  defaultOptions: {timeoutSeconds: 900}
",
        change: ("900", "600"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if !workload.is_type(&["serverless"]) {
        return;
    }
    for timeout in workload.options().map(|options| options.get("timeoutSeconds")) {
        // More than 3600 is out of range for any type.
        if timeout.number().is_some_and(|seconds| seconds > 600.0 && seconds <= 3600.0) {
            let message = format!("a timeout of {timeout} seconds is too long for a serverless workload");
            report.add(timeout, message, "use at most 600, or `type: standard`");
        }
    }
}
