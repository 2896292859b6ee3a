use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-secret-key",
    level: Level::Error,
    kinds: &["secret"],
    summary: "A dictionary secret has a key that the platform does not take.",
    reason: "A key is letters, digits, `-`, `.` and `_`.",
    example: Example {
        wrong: "
kind: secret
name: db
type: dictionary
data: {db/user: admin}
",
        change: ("db/user", "db.user"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let is_valid = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    let data = super::data_of(secret, &["dictionary"]);
    // Such a key may be a piece of a value that lost its indent, so the finding only counts to it.
    for (index, _) in data.entries().enumerate().filter(|(_, (key, _))| !is_valid(key)) {
        let help = "use letters, digits, `-`, `.` and `_`";
        report.add(data, format!("key number {} of `data` is not valid", index + 1), help);
    }
}
