use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-hostname",
    level: Level::Error,
    kinds: &["workload"],
    summary: "An outbound host name is not one that the firewall takes.",
    reason: "It is lower-case letters, digits, `.` and `-`, after at most one `*`. It has no `-` first or last, and \
             no scheme, port or path. `--fix` mends the letter case.",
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
    let hosts = workload.get("spec.firewallConfig.external.outboundAllowHostname").texts();
    for (at, text) in hosts.filter(|(_, text)| !text.is_empty() && !is_valid(text)) {
        let lowered = text.to_ascii_lowercase();
        let help = "write a lower-case name, such as `api.example.com` or `*.example.com`";
        report
            .add(at, format!("{at} is not a host name as the firewall takes them"), help)
            .fix(is_valid(&lowered).then(|| Fix::respell(text, &lowered)));
    }
}

fn is_valid(host: &str) -> bool {
    let name = host.strip_prefix('*').unwrap_or(host);
    !name.is_empty()
        && !name.starts_with('-')
        && !name.ends_with('-')
        && !host.bytes().all(|byte| byte.is_ascii_digit())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
}
