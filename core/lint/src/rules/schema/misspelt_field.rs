use super::diagnosis::{Diagnosis, diagnose};
use crate::prelude::*;
use crate::spelling::is_same_word;

pub static RULE: Rule = Rule {
    name: "misspelt-field",
    level: Level::Error,
    kinds: &[],
    summary: "An unknown field is close to a known one.",
    reason: "The platform refuses unknown fields. `--fix` mends a difference in letter case, `-` or `_`.",
    example: Example {
        wrong: "
kind: agent
name: office
descripton: The tunnel to the office
",
        change: ("descripton", "description"),
    },
    check: Check::Field(Selector::Unknown, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some(Diagnosis::Misspelt(meant)) = diagnose(visit) else { return };
    let is_only_candidate = || {
        let keys = visit.ancestors.last().into_iter().flat_map(|frame| frame.object.keys());
        keys.filter(|key| is_same_word(key, meant)).count() == 1
    };
    let is_certain = is_same_word(visit.key, meant) && is_only_candidate();
    let fix = if is_certain { Some(Fix::respell(visit.key, meant)) } else { Fix::guess(visit.key, meant) };
    let message = format!("unknown field {}", Quoted(visit.key));
    report.add(visit.at, message, format!("did you mean `{meant}`?")).on_key().fix(fix);
}
