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

fn check(manifest: &Manifest, report: &mut Report) {
    for name in manifest.variables().map(|variable| variable.get("name")) {
        let has_prefix = name.text().is_some_and(|text| text.starts_with("CPLN_"));
        if has_prefix || name.is_one_of(&["K_SERVICE", "K_CONFIGURATION", "K_REVISION"]) {
            report.add(name, format!("the variable name {name} is reserved"), "rename it, or remove it");
        }
    }
}
