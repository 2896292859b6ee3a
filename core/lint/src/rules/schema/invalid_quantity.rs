use aileron_model::schema::{Format, Shape};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-quantity",
    level: Level::Error,
    kinds: &[],
    summary: "An amount of CPU or memory is not a number with a known unit.",
    reason: "The platform refuses it. `--fix` mends the letter case of a binary unit such as `Mi`.",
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
    let (example, units): (_, &[&str]) = match visit.field.shape {
        Shape::Text(Format::Cpu) => ("write cores, such as `0.5`, or millicores, such as `500m`", &[]),
        Shape::Text(Format::Memory) => ("write a number and a unit, such as `128Mi` or `2Gi`", &["Ki", "Mi", "Gi"]),
        _ => return,
    };
    let (Some(text), None) = (visit.at.text(), visit.at.millicores()) else { return };
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let meant = units.iter().find(|known| known.eq_ignore_ascii_case(unit) && !number.is_empty());
    let fix = meant.map(|unit| Fix::respell(text, &format!("{number}{unit}")));
    report.add(visit.at, format!("`{}` is {}, which is not an amount", visit.key, visit.at), example).fix(fix);
}
