use crate::prelude::*;
use crate::spelling::{nearest, suggestion};

const MAX_KEYS_NAMED: usize = 8;

pub static RULE: Rule = Rule {
    name: "missing-secret-key",
    level: Level::Warning,
    kinds: &["workload", "gvc"],
    summary: "`cpln://secret/NAME.KEY` names a key that the secret lacks.",
    reason: "The last link of the chain is missing, and the deployment waits for it.",
    example: Example {
        wrong: "
kind: secret
name: db
type: userpass
data: {username: app, password: example}
---
kind: gvc
name: prod
spec:
  env: [{name: DB_PASSWORD, value: 'cpln://secret/db.pasword'}]
",
        change: ("db.pasword", "db.password"),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    for uri in super::secret_uris(manifest) {
        let Some((_, key)) = uri.at.text().and_then(|text| text.split_once('.')) else { continue };
        let Some(secret) = set.find(&uri.target) else { continue };
        let (data, field) = (secret.get("data"), secret.id.kind.schema().child("data", secret.fields));
        // What follows a key may lead into its value.
        let has_key = data.key(key).exists() || key.split('.').next().is_some_and(|first| data.key(first).exists());
        if has_key || !data.is_object() {
            continue;
        }
        // Any other may be a line of a value that has slipped.
        let is_key = |key: &&str| field.known(key).is_some() && !key.contains(char::is_whitespace);
        let keys: Vec<&str> = data.entries().map(|(key, _)| key).filter(is_key).collect();
        let meant = nearest(key, keys.iter().copied());
        let can_suggest = (1..=MAX_KEYS_NAMED).contains(&keys.len()) || meant.is_some();
        let help = if can_suggest { suggestion(key, &keys) } else { "add the key to the secret".to_owned() };
        let fix = meant.and_then(|meant| Fix::guess(key, meant));
        report.add(uri.at, format!("{} has no key {}", uri.target, Quoted(key)), help).fix(fix);
    }
}
