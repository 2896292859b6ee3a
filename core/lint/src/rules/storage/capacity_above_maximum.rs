use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "capacity-above-maximum",
    level: Level::Error,
    kinds: &["volumeset"],
    summary: "`initialCapacity` is above `autoscaling.maxCapacity`.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {initialCapacity: 100, fileSystemType: shared, autoscaling: {maxCapacity: 50}}
",
        change: ("maxCapacity: 50", "maxCapacity: 100"),
    },
    check: Check::Resource(check),
};

fn check(volume_set: &Manifest, report: &mut Report) {
    let (initial, most) = (volume_set.get("spec.initialCapacity"), volume_set.get("spec.autoscaling.maxCapacity"));
    if initial.number().zip(most.number()).is_some_and(|(initial, most)| initial > most) {
        let message = format!("`maxCapacity` is {most}, below the `initialCapacity` of {initial}");
        report.add(most, message, format!("use at least {initial}"));
    }
}
