use super::limits;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-item",
    level: Level::Error,
    kinds: &[],
    summary: "A list has the same item twice, or two items with the same name.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: api
      image: 'api:1'
      env: [{name: MODE, value: fast}, {name: MODE, value: safe}]
",
        change: ("{name: MODE, value: fast}, ", ""),
    },
    check: Check::Field(Selector::VerifiedLimit, limits::check_unique),
};
