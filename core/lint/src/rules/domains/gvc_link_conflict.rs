use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "gvc-link-conflict",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A domain with a `gvcLink` has settings that exclude it.",
    reason: "It cannot have routes or a `workloadLink`. In `cname` mode with `http01`, which is the default there, \
             each TLS port needs a certificate of its own, since only `dns01` can issue a wildcard.",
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
    if domain.get("spec.dnsMode").is("cname") && !domain.get("spec.certChallengeType").is("dns01") {
        for port in super::ports_without_certificate(domain) {
            let help = "set `certChallengeType: dns01`, or give the port a `tls.serverCertificate`";
            report.add(port, "`http01` cannot issue the wildcard certificate that `gvcLink` needs", help);
        }
    }
}
