use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-schedule",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A cron workload has no `job`.",
    reason: "The platform refuses one without `job.schedule`.",
    example: Example {
        wrong: "
kind: workload
name: backup
spec:
  type: cron
  containers: [{name: backup, image: 'backup:1'}]
",
        change: ("  type: cron\n", "  type: cron\n  job: {schedule: 0 3 * * *}\n"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if workload.is_type(&["cron"]) && !workload.get("spec.job").exists() {
        let help = "add `job: {schedule: 0 3 * * *}` to `spec`, with your own times";
        report.add(workload.get("spec.type"), "a cron workload needs `job.schedule`", help);
    }
}
