use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-workload-type",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A cron workload has ports.",
    reason: "The platform accepts them, but its documentation says that a cron workload serves no port.",
    example: Example {
        wrong: "
kind: workload
name: backup
spec:
  type: cron
  job: {schedule: 0 3 * * *}
  containers: [{name: backup, image: 'backup:1', ports: [{number: 8080}]}]
",
        change: (", ports: [{number: 8080}]", ""),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if workload.is_type(&["cron"])
        && let Some(port) = workload.ports().next()
    {
        report.add(port, "a cron workload serves no port", "remove its ports");
    }
}
