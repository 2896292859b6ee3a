use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "disruption-budget",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A disruption budget is not a whole count or percentage, or lets no replica go.",
    reason: "Nodes could then never be drained. `minAvailable` has to leave one to spare at each `minScale`. The \
             vendor's validator refuses it, but the field is newer than its clients.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  disruptionBudget: {minAvailable: 1}
",
        change: ("minAvailable", "maxUnavailable"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for key in ["minAvailable", "maxUnavailable"] {
        let at = workload.get("spec.disruptionBudget").get(key);
        let Some(text) = at.spelling() else { continue };
        let is_percent = text.ends_with('%');
        let digits = text.strip_suffix('%').unwrap_or(&text);
        let number = digits.parse::<u32>().ok().filter(|number| text.len() <= 5 && number.to_string() == digits);
        let Some(number) = number.map(f64::from).filter(|number| !is_percent || *number <= 100.0) else {
            let help = "write a whole number such as `2`, or a whole percentage such as `25%`";
            report.add(at, format!("`{key}` cannot be {at}"), help);
            continue;
        };
        if key == "maxUnavailable" {
            if number == 0.0 {
                report.add(at, "the budget lets no replica go", "use at least 1");
            }
            continue;
        }
        let mut scales = workload.options().filter_map(|options| options.get("autoscaling.minScale").number_or(1.0));
        let kept = |replicas: f64| if is_percent { (number / 100.0 * replicas).ceil() } else { number };
        if let Some(scale) = scales.find(|scale| kept(scale.max(1.0)) >= scale.max(1.0)) {
            let help = "lower it, raise `minScale`, or use `maxUnavailable`";
            report.add(at, format!("the budget lets no replica go at a `minScale` of {scale}"), help);
        }
    }
}
