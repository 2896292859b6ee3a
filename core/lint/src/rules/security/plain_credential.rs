use crate::manifest::Manifest;
use crate::report::Report;
use crate::rule::{Check, Example, Level, Rule};

/// What a credential's name ends in.
const ENDINGS: [&str; 13] = [
    "PASSWORD",
    "PASSWD",
    "_PASS",
    "_PWD",
    "PASSPHRASE",
    "SECRET",
    "TOKEN",
    "APIKEY",
    "API_KEY",
    "ACCESS_KEY",
    "PRIVATE_KEY",
    "SECRET_KEY",
    "ENCRYPTION_KEY",
];
const TOKEN_PREFIXES: [&str; 7] = ["AKIA", "ghp_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_"];
const SWITCHES: [&str; 8] = ["true", "false", "yes", "no", "on", "off", "0", "1"];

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

fn is_credential(name: &str, value: &str) -> bool {
    let is_indirect = |text: &str| text.is_empty() || text.starts_with("cpln://") || text.starts_with("$(");
    if is_indirect(value) {
        return false;
    }
    let is_setting = value.starts_with('/') || SWITCHES.iter().any(|switch| value.eq_ignore_ascii_case(switch));
    let name = name.to_ascii_uppercase().replace(['-', '.'], "_");
    let password_in_url = || Some(value.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0.split_once(':')?.1);
    !is_setting && ENDINGS.iter().any(|ending| name.ends_with(ending))
        || value.contains('@') && password_in_url().is_some_and(|password| !is_indirect(password))
        || value.len() >= 20 && TOKEN_PREFIXES.iter().any(|prefix| value.starts_with(prefix))
        || value.starts_with("-----BEGIN") && value.contains("PRIVATE KEY-----")
}
