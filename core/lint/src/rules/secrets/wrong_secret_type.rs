use crate::prelude::*;

const GENERATOR_SECRETS: [(&str, &str); 5] = [
    ("externalAccountBinding", "opaque"),
    ("challenge.dns01.route53", "aws"),
    ("challenge.dns01.cloudDns", "gcp"),
    ("challenge.dns01.azureDns", "azure-sdk"),
    ("challenge.dns01.cloudflare", "opaque"),
];

pub static RULE: Rule = Rule {
    name: "wrong-secret-type",
    level: Level::Warning,
    kinds: &["workload", "certificategenerator"],
    summary: "A secret is not of the type that `envFrom` or a certificate generator needs.",
    reason: "`envFrom` makes variables of a dictionary's keys. A generator needs an `aws`, `gcp` or `azure-sdk` \
             secret for that cloud's DNS, and an `opaque` one for Cloudflare and for an account binding.",
    example: Example {
        wrong: "
kind: secret
name: db
type: userpass
data: {username: app, password: example}
---
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', envFrom: [{secretRef: {name: db}}]}]
",
        change: ("userpass", "dictionary"),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    let mut expect = |at: Cursor, secret: Option<&Manifest>, needed: &str| {
        let Some(secret) = secret else { return };
        let actual = secret.get("type");
        if actual.exists() && !actual.is(needed) {
            let message = format!("{} is of the type {actual}", secret.id);
            report.add(at, message, format!("use a secret of the type `{needed}`"));
        }
    };
    for source in super::env_sources(manifest) {
        expect(source.at, set.find(&source.target), "dictionary");
    }
    let acme = manifest.get("spec.acme");
    for (block, needed) in GENERATOR_SECRETS {
        let link = acme.get(block).get("secretLink");
        expect(link, set.target(manifest, link, "secret"), needed);
    }
}
