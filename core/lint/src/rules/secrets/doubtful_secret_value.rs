use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "doubtful-secret-value",
    level: Level::Warning,
    kinds: &["secret"],
    summary: "An opaque secret's payload is empty, or a login that is said to be base64 is not.",
    reason: "The vendor's validator refuses an empty payload, though two of its own charts have one. It accepts \
             such a login, which then cannot be decoded.",
    example: Example {
        wrong: "
kind: secret
name: motto
type: opaque
data: {payload: ''}
",
        change: ("''", "example"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let payload = super::data_of(secret, &["opaque"]).get("payload");
    if payload.is("") {
        report.add(payload, "`payload` is empty, which the platform may refuse", "give it a value");
    }
    let login = super::data_of(secret, &["userpass"]);
    if !login.get("encoding").is("base64") {
        return;
    }
    for key in ["username", "password"] {
        if login.get(key).text().is_some_and(|text| !super::is_base64(text)) {
            report.add(login.get(key), format!("`{key}` is not base64"), "encode it, or use `encoding: plain`");
        }
    }
}
