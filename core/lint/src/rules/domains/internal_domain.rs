use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "internal-domain",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A `.internal` domain has settings that need the public DNS.",
    reason: "The platform takes it only in `cname` mode, with a certificate of its own on each TLS port that \
             has routes, and without `gvcLink`, `certChallengeType` or `certificateGeneratorLink`.",
    example: Example {
        wrong: "
kind: domain
name: api.acme.internal
spec:
  ports:
    - number: 443
      routes: [{workloadLink: //gvc/prod/workload/api}]
",
        change: ("443\n", "443\n      tls: {serverCertificate: {secretLink: //secret/api-tls}}\n"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    if !domain.id.name.ends_with(".internal") {
        return;
    }
    let spec = domain.get("spec");
    if spec.get("dnsMode").is("ns") {
        report.add(spec.get("dnsMode"), "an internal domain cannot be in `ns` mode", "use `cname`");
    }
    for key in ["gvcLink", "certChallengeType", "certificateGeneratorLink"] {
        if spec.get(key).is_filled() {
            report.add(spec.get(key), format!("an internal domain cannot have `{key}`"), "remove it").on_key();
        }
    }
    for port in super::ports_without_certificate(domain).filter(|port| port.get("routes").is_filled()) {
        let help = "set `tls.serverCertificate.secretLink`";
        report.add(port, "no certificate can be issued for an internal domain", help);
    }
}
