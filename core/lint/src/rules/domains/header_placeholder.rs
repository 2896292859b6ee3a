use crate::prelude::*;
use crate::spelling::one_of;

const KNOWN: [&str; 3] = ["%REQUESTED_SERVER_NAME%", "%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%", "%START_TIME%"];

pub static RULE: Rule = Rule {
    name: "header-placeholder",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A route sets a header to a `%NAME%` that the platform does not fill in.",
    reason: "The platform refuses all but `%REQUESTED_SERVER_NAME%`, `%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%` and \
             `%START_TIME%`. Any text between two percent signs counts as one.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - workloadLink: //gvc/prod/workload/web
          headers: {request: {set: {X-Host: '%HOSTNAME%'}}}
",
        change: ("HOSTNAME", "REQUESTED_SERVER_NAME"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for route in super::routes(domain) {
        for (_, value) in route.get("headers.request.set").entries() {
            // A header's value may be a credential, so it is not quoted.
            if value.text().is_some_and(has_unknown_placeholder) {
                report.add(value, "the header has an unknown placeholder", format!("use {}", one_of(&KNOWN)));
            }
        }
    }
}

fn has_unknown_placeholder(mut text: &str) -> bool {
    while let Some(start) = text.find('%') {
        let Some(length) = text[start + 1..].find('%') else { break };
        let (placeholder, rest) = text[start..].split_at(length + 2);
        if length == 0 {
            // The second sign may open a placeholder.
            text = &text[start + 1..];
        } else if KNOWN.contains(&placeholder) {
            text = rest;
        } else {
            return true;
        }
    }
    false
}
