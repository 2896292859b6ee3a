use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "generator-challenge",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A domain that needs a DNS challenge uses a certificate generator with `http01`.",
    reason: "The platform's documentation says that it refuses such a generator in `ns` mode, and beside a \
             `gvcLink` or a `workloadLink`.",
    example: Example {
        wrong: "
kind: certificategenerator
name: own
spec:
  provider: acme
  acme: {server: 'https://ca.example.com/directory', challenge: {http01: {}}}
---
kind: domain
name: apps.example.com
spec: {dnsMode: ns, certificateGeneratorLink: //certificategenerator/own}
",
        change: ("http01", "dns01"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    let link = domain.get("spec.certificateGeneratorLink");
    let Some(generator) = set.target(domain, link, "certificategenerator") else { return };
    let has_subdomains = domain.get("spec.gvcLink").is_filled() || domain.get("spec.workloadLink").is_filled();
    if (has_subdomains || super::is_delegated(domain)) && generator.get("spec.acme.challenge.http01").exists() {
        let message = format!("{} uses `http01`, which cannot prove this domain", generator.id);
        report.add(link, message, "use a generator whose challenge is `dns01`");
    }
}
