use crate::prelude::*;

const RELAX: &str = "cpln/relaxGracePeriodMax";

pub static RULE: Rule = Rule {
    name: "long-grace-period",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`terminationGracePeriodSeconds` is over 900 without the tag that allows it.",
    reason: "The platform refuses it, unless the workload has the tag `cpln/relaxGracePeriodMax`, which allows 3600.",
    example: Example {
        wrong: "
kind: workload
name: db
spec:
  type: stateful
  containers: [{name: main, image: 'db:1'}]
  rolloutOptions: {terminationGracePeriodSeconds: 1800}
",
        change: ("name: db\n", "name: db\ntags: {cpln/relaxGracePeriodMax: true}\n"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let period = workload.get("spec.rolloutOptions.terminationGracePeriodSeconds");
    // More than 3600 is out of range with any tag.
    if period.number().is_some_and(|seconds| seconds > 900.0 && seconds <= 3600.0) && !workload.has_override_tag(RELAX)
    {
        let help = format!("use at most 900, or add the tag `{RELAX}: true`");
        report.add(period, format!("a grace period of {period} seconds is too long"), help);
    }
}
