use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-workload-type",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A setting is meant for another type of workload.",
    reason: "`job` is for cron workloads, which have neither ports nor `localOptions`. The platform may refuse or \
             ignore it.",
    example: Example {
        wrong: "
kind: workload
name: backup
spec:
  type: standard
  job: {schedule: 0 3 * * *}
  containers: [{name: backup, image: 'backup:1'}]
",
        change: ("standard", "cron"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let (job, local) = (workload.get("spec.job"), workload.get("spec.localOptions"));
    match workload.workload_type() {
        Some("cron") => {
            if local.is_filled() {
                report.add(local, "a cron workload has no `localOptions`", "use `defaultOptions`").on_key();
            }
            if let Some(port) = workload.ports().next() {
                report.add(port, "a cron workload serves no port", "remove its ports");
            }
        }
        Some(other) if job.exists() => {
            report.add(job, format!("a {other} workload has no `job`"), "remove it, or use `type: cron`").on_key();
        }
        _ => {}
    }
}
