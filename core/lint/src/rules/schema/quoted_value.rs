use aileron_model::document::Content;
use aileron_model::schema::Shape;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "quoted-value",
    level: Level::Warning,
    kinds: &[],
    summary: "A number, `true` or `false` is in quotes.",
    reason: "Aileron converts it, but other tools that read the manifest may send it as text. `--fix` removes the \
             quotes.",
    example: Example {
        wrong: "
kind: volumeset
name: data
spec: {initialCapacity: '10', fileSystemType: shared}
",
        change: ("'10'", "10"),
    },
    check: Check::Field(Selector::OtherScalar, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let is_converted = matches!(visit.field.shape, Shape::Int | Shape::Number | Shape::Bool)
        && visit.node.is_some_and(|node| matches!(node.content, Content::Quoted(_)));
    if is_converted && !visit.manifest.is_kubernetes {
        let message = format!("{} is in quotes, but is not text", visit.subject());
        report.add(visit.at, message, "remove the quotes").fix(Fix::Unquote);
    }
}
