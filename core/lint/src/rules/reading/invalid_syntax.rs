use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-syntax",
    level: Level::Error,
    kinds: &[],
    summary: "A file is not valid YAML or JSON, or is beyond a limit.",
    reason: "Nothing in the document can be checked until it can be read. The other documents of the file are still \
             checked.",
    example: Example {
        wrong: "
kind: agent
name: a
name: b
",
        change: ("name: a\nname: b", "name: a"),
    },
    check: Check::Reading,
};
