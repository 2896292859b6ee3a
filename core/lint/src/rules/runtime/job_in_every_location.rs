use super::placement::active_locations;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "job-in-every-location",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A cron workload runs in several locations.",
    reason: "Each location starts its own run at every scheduled time, so a backup or a mailing happens once for each. \
             Suppress the rule where that is meant.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  staticPlacement: {locationLinks: [//location/aws-eu-west-1, //location/gcp-us-east1]}
---
kind: workload
name: invoices
gvc: prod
spec:
  type: cron
  containers: [{name: send, image: 'invoices:1'}]
  job: {schedule: '0 6 1 * *'}
",
        change: (
            "  type: cron\n",
            "  type: cron\n  defaultOptions: {suspend: true}\n  \
             localOptions: [{location: //location/aws-eu-west-1, suspend: false}]\n",
        ),
    },
    check: Check::Set(check),
};

fn check<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>, report: &mut Report) {
    if !workload.is_type(&["cron"]) {
        return;
    }
    let count = active_locations(workload, set).len();
    if count > 1 {
        let message = format!("the job will run {count} times whenever it is due, once in each location");
        let help = "set `suspend: true` in `defaultOptions`, and `suspend: false` in `localOptions` for one location";
        report.add(workload.get("spec.job.schedule").or(workload.get("spec.type")), message, help);
    }
}
