use super::SECRET_URI;
use super::hosts::lines_with;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "reference-in-secret",
    level: Level::Warning,
    kinds: &["secret"],
    summary: "A secret's data holds a `cpln://secret/` reference.",
    reason: "The platform only resolves a reference that is the whole value of a variable. In a mounted file, the \
             program reads the reference itself as its password. Lines that start with `#` and payloads in base64 are \
             not searched.",
    example: Example {
        wrong: "
kind: secret
name: mail-config
type: opaque
data: {payload: 'relay_password cpln://secret/mail.password'}
",
        change: ("cpln://secret/mail.password", "${MAIL_PASSWORD}"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let data = secret.get("data");
    for at in data.entries().map(|(_, value)| value).chain([data]) {
        if lines_with(at.text().unwrap_or_default(), SECRET_URI).next().is_some() {
            let message = "a reference inside a secret will reach the workload as plain text";
            let help = "put the reference in a variable, and have the program or a start script read that";
            report.add(at, message, help);
        }
    }
}
