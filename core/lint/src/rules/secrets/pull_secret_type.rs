use crate::prelude::*;
use crate::spelling::one_of;

const TYPES: [&str; 3] = ["docker", "ecr", "gcp"];

pub static RULE: Rule = Rule {
    name: "pull-secret-type",
    level: Level::Warning,
    kinds: &["gvc"],
    summary: "A pull secret is not of a type that opens a registry.",
    reason: "Images are only pulled with `docker`, `ecr` and `gcp` secrets.",
    example: Example {
        wrong: "
kind: secret
name: registry
type: userpass
data: {username: app, password: example}
---
kind: gvc
name: prod
spec: {pullSecretLinks: [//secret/registry]}
",
        change: (
            "type: userpass\ndata: {username: app, password: example}",
            r#"type: docker
data: '{"auths": {"registry.example.com": {"auth": "dXNlcjpwYXNz"}}}'"#,
        ),
    },
    check: Check::Set(check),
};

fn check(gvc: &Manifest, set: &Set, report: &mut Report) {
    for link in gvc.get("spec.pullSecretLinks").items() {
        let Some(secret) = set.target(gvc, link, "secret") else { continue };
        let secret_type = secret.get("type");
        if secret_type.exists() && !secret_type.is_one_of(&TYPES) {
            let message = format!("{} is of the type {secret_type}, which cannot pull images", secret.id);
            report.add(link, message, format!("use a secret of the type {}", one_of(&TYPES)));
        }
    }
}
