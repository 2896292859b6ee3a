use crate::credential::credentials;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "plain-credential",
    level: Level::Off,
    kinds: &["workload", "gvc"],
    summary: "A variable holds what looks like a credential, in plain text.",
    reason: "Everyone who can view the workload or the repository can read it. The rule goes by the variable's name, \
             by a password in a URL, and by the prefixes of well-known tokens.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  env: [{name: DB_PASSWORD, value: correct-horse}]
",
        change: ("correct-horse", "'cpln://secret/db.password'"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    for variable in manifest.variables() {
        let (name, value) = (variable.get("name"), variable.get("value"));
        if name.text().zip(value.text()).is_some_and(|(name, value)| is_credential(name, value)) {
            let help = "put it in a secret, and write `cpln://secret/NAME.KEY` here";
            report.add(value, format!("{name} holds a credential in plain text"), help);
        }
    }
}

/// A warning needs more certainty than a mask, and what starts with a slash is most often a path.
fn is_credential(name: &str, value: &str) -> bool {
    !value.starts_with('/') && !credentials(name, value).is_empty()
}
