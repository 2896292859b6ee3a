use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-hostname",
    level: Level::Error,
    kinds: &["workload"],
    summary: "An outbound host name is not one that the firewall takes.",
    reason: "It is in lower case, with no scheme, port or path, and at most one `*`, which comes first. `--fix` mends \
             the letter case.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig: {external: {outboundAllowHostname: ['https://api.example.com']}}
",
        change: ("https://api.example.com", "api.example.com"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let is_valid = |text: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-._".contains(c);
        !text.is_empty() && text.strip_prefix('*').unwrap_or(text).chars().all(is_allowed)
    };
    let hosts = workload.get("spec.firewallConfig.external.outboundAllowHostname").texts();
    for (at, text) in hosts.filter(|(_, text)| !is_valid(text)) {
        let lowered = text.to_ascii_lowercase();
        let help = "write a lower-case name, such as `api.example.com` or `*.example.com`";
        report
            .add(at, format!("{at} is not a host name as the firewall takes them"), help)
            .fix(is_valid(&lowered).then(|| Fix::respell(text, &lowered)));
    }
}
