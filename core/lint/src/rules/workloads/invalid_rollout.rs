use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-rollout",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`maxSurgeReplicas` or `maxUnavailableReplicas` is neither a count nor a percentage.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  rolloutOptions: {maxSurgeReplicas: 0.25}
",
        change: ("0.25", "25%"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for key in ["maxSurgeReplicas", "maxUnavailableReplicas"] {
        let at = workload.get("spec.rolloutOptions").get(key);
        if at.spelling().is_some_and(|text| !is_valid(&text)) {
            let help = "write at most 5 characters: a whole number such as `2`, or a percentage such as `12.5%`";
            report.add(at, format!("`{key}` cannot be {at}"), help);
        }
    }
}

fn is_valid(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.len() <= 5
        && match text.strip_suffix('%') {
            Some(percent) => percent.splitn(2, '.').all(is_digits),
            None => text.parse::<i32>().is_ok(),
        }
}
