use std::collections::HashMap;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "overlapping-route",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "Two prefixes differ only in letter case, and one of the routes ignores case.",
    reason: "Both match the same requests. The vendor's validator refuses it, but that check is newer than its \
             clients.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - {prefix: /docs, caseInsensitive: true, workloadLink: //gvc/prod/workload/web}
        - {prefix: /Docs, workloadLink: //gvc/prod/workload/api}
",
        change: ("/Docs", "/api"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    let ignores_case = |route: Cursor| route.get("caseInsensitive").is_true();
    for port in domain.get("spec.ports").items() {
        let mut earlier = HashMap::new();
        for route in port.get("routes").items() {
            let Some(prefix) = route.get("prefix").text() else { continue };
            let Some(other) = earlier.insert((prefix.to_lowercase(), super::host(route).text()), route) else {
                continue;
            };
            // The very same prefix is a `duplicate-route`.
            if !other.get("prefix").is(prefix) && (ignores_case(route) || ignores_case(other)) {
                let help = "change its `prefix`, or remove `caseInsensitive`";
                report.add(route.get("prefix"), "an earlier route differs only in letter case", help);
            }
        }
    }
}
