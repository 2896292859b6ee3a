use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-base64",
    level: Level::Error,
    kinds: &["secret"],
    summary: "A secret says `encoding: base64`, but its value is not.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: secret
name: motto
type: opaque
data: {encoding: base64, payload: 'Hello, world!'}
",
        change: ("base64", "plain"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let data = super::data_of(secret, &["opaque", "userpass"]);
    if !data.get("encoding").is("base64") {
        return;
    }
    for key in ["payload", "username", "password"] {
        if data.get(key).text().is_some_and(|text| !super::is_base64(text)) {
            report.add(data.get(key), format!("`{key}` is not base64"), "encode it, or use `encoding: plain`");
        }
    }
}
