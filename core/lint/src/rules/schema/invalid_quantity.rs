use aileron_model::quantity::{is_strict_in, thousandths};
use aileron_model::schema::{Format, Shape};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-quantity",
    level: Level::Error,
    kinds: &[],
    summary: "An amount of CPU or memory is not a number with a known unit.",
    reason: "The platform refuses it. In a workload or volume set, the number starts with a digit and has at most \
             three decimals, and memory is in bytes, `k`, `M`, `G`, `Ki`, `Mi` or `Gi`, in either letter case.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', memory: 128 megs}]
",
        change: ("128 megs", "128Mi"),
    },
    check: Check::Field(Selector::Quantity, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let (amount, help) = match visit.field.shape {
        Shape::Text(Format::Cpu) => {
            (visit.at.millicores(), "write cores, such as `0.5`, or millicores, such as `500m`")
        }
        Shape::Text(Format::Memory) => (visit.at.mebibytes(), "write a number and a unit, such as `128Mi` or `2Gi`"),
        _ => return,
    };
    let (Some(text), None) = (visit.at.text(), amount) else { return };
    let is_for_kubernetes = thousandths(text).is_some() || text.parse::<f64>().is_ok_and(f64::is_finite);
    if !is_for_kubernetes {
        report.add(visit.at, format!("`{}` is {}, which is not an amount", visit.key, visit.at), help);
    } else if is_strict_in(visit.manifest.id.kind.name) {
        report.add(visit.at, format!("`{}` is {}, a form that the platform does not take", visit.key, visit.at), help);
    }
}
