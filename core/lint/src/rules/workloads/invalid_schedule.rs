use super::cron;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-schedule",
    level: Level::Error,
    kinds: &["workload", "volumeset"],
    summary: "A schedule is not a cron expression that the platform takes.",
    reason: "It has five fields of numbers, with Sunday as 0. Unlike Kubernetes, the platform refuses `@daily`, `MON` \
             and `?`, and a step such as `*/60` that is outside its field's limits. A volume set takes snapshots at \
             most hourly, so its minute is one number.",
    example: Example {
        wrong: "
kind: workload
name: backup
spec:
  type: cron
  job: {schedule: 0 24 * * *}
  containers: [{name: backup, image: 'backup:1'}]
",
        change: ("0 24", "0 0"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let snapshots = manifest.get("spec.snapshots.schedule");
    let schedule = manifest.get("spec.job.schedule").or(snapshots);
    let Some(text) = schedule.text().filter(|text| !text.is_empty()) else { return };
    let has_many_minutes =
        || text.split_whitespace().next().is_some_and(|minute| minute.contains(['*', ',', '-', '/']));
    if let Err(cause) = cron::check(text) {
        let help = "write minute, hour, day of the month, month and day of the week, such as `0 3 * * *`";
        report.add(schedule, format!("{schedule} is not a schedule: {cause}"), help);
    } else if snapshots.is_same(schedule) && has_many_minutes() {
        report.add(schedule, "snapshots cannot be taken more than hourly", "make the first field one number");
    }
}
