use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "reserved-variable",
    level: Level::Error,
    kinds: &["workload", "gvc"],
    summary: "A variable has a name that the platform sets.",
    reason: "It refuses names that start with `CPLN_`, and `K_SERVICE`, `K_CONFIGURATION` and `K_REVISION`.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  env: [{name: CPLN_REGION, value: eu}]
",
        change: ("CPLN_REGION", "APP_REGION"),
    },
    check: Check::Resource(check),
};

/// Whether the platform sets a variable of this name itself.
pub fn is_reserved_variable(name: &str) -> bool {
    name.starts_with("CPLN_") || ["K_SERVICE", "K_CONFIGURATION", "K_REVISION"].contains(&name)
}

fn check(manifest: &Manifest, report: &mut Report) {
    for name in manifest.variables().map(|variable| variable.get("name")) {
        if name.text().is_some_and(is_reserved_variable) {
            report.add(name, format!("the variable name {name} is reserved"), "rename it, or remove it");
        }
    }
}
