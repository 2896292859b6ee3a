use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-base64",
    level: Level::Error,
    kinds: &["secret"],
    summary: "An opaque secret says `encoding: base64`, but its payload is not.",
    reason: "The platform takes only the standard alphabet, with padding and with no line break, even at the end.",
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
    let data = super::data_of(secret, &["opaque"]);
    let payload = data.get("payload");
    if data.get("encoding").is("base64") && payload.text().is_some_and(|text| !is_strict_base64(text)) {
        let help = "encode it on one line, with padding and no final line break, or use `encoding: plain`";
        report.add(payload, "`payload` is not base64", help);
    }
}

fn is_strict_base64(text: &str) -> bool {
    let digits = text.strip_suffix("==").or(text.strip_suffix('=')).unwrap_or(text);
    text.len().is_multiple_of(4) && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}
