use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "gvc-link-conflict",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A domain with a `gvcLink` has settings that exclude it.",
    reason: "It cannot have routes or a `workloadLink`. In `cname` mode with `http01`, each TLS port \
             needs a certificate of its own, since only `dns01` can issue a wildcard.",
    example: Example {
        wrong: "
kind: domain
name: apps.example.com
spec: {gvcLink: //gvc/prod, dnsMode: cname, certChallengeType: http01, ports: [{number: 443}]}
",
        change: ("http01", "dns01"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    if !domain.get("spec.gvcLink").is_filled() {
        return;
    }
    let routes = domain.get("spec.ports").items().map(|port| ("routes", port.get("routes")));
    for (key, at) in routes.chain([("workloadLink", domain.get("spec.workloadLink"))]).filter(|(_, at)| at.is_filled())
    {
        report.add(at, format!("`{key}` cannot stand beside `gvcLink`"), "keep one way of routing").on_key();
    }
    let challenge = domain.get("spec.certChallengeType");
    if !domain.get("spec.dnsMode").is("cname") || !challenge.is("http01") {
        return;
    }
    let message = "`http01` cannot issue the wildcard certificate that `gvcLink` needs";
    let help = "set `certChallengeType: dns01`, or give the port a `tls.serverCertificate`";
    // A domain without ports gets port 443, with TLS.
    if !domain.get("spec.ports").is_filled() {
        report.add(challenge, message, help);
    }
    for port in super::ports_without_certificate(domain) {
        report.add(port, message, help);
    }
}
