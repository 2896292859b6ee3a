use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "dns-mode",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A domain's DNS mode does not suit its name or its certificate challenge.",
    reason: "The platform refuses `dnsMode: ns` with `http01`, and an apex in `ns` mode. With a `gvcLink`, `ns` is \
             the default.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec: {dnsMode: ns}
",
        change: ("dnsMode: ns", "dnsMode: cname"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    // An internal domain has a rule of its own.
    if !super::is_delegated(domain) || domain.id.name.ends_with(".internal") {
        return;
    }
    if super::apex(&domain.id.name) == domain.id.name {
        let at = domain.get("spec.dnsMode").or(domain.get("spec.gvcLink"));
        report.add(at, "an apex domain cannot be in `ns` mode", "set `dnsMode: cname`");
    }
    let challenge = domain.get("spec.certChallengeType");
    if challenge.is("http01") && domain.get("spec.dnsMode").is("ns") {
        report.add(challenge, "`http01` does not work in `ns` mode", "use `dns01`, or `dnsMode: cname`");
    }
}
