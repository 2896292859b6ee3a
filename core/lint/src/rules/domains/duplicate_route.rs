use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-route",
    level: Level::Error,
    kinds: &["domain"],
    summary: "Two routes of a port have the same prefix and host.",
    reason: "The platform refuses it. A route with neither `prefix` nor `regex` has the prefix `/`.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes:
        - {prefix: /, workloadLink: //gvc/prod/workload/web}
        - {workloadLink: //gvc/prod/workload/api}
",
        change: ("{workloadLink: //gvc/prod/workload/api}", "{prefix: /api, workloadLink: //gvc/prod/workload/api}"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for port in domain.get("spec.ports").items() {
        let by_prefix = port.get("routes").items().filter(|route| !route.get("regex").is_filled());
        let matched = |route: &Cursor| {
            let text = |key| route.get(key).text().map(str::to_owned);
            Some((text("prefix").unwrap_or_else(|| "/".to_owned()), text("hostPrefix"), text("hostRegex")))
        };
        for route in duplicates(by_prefix, matched) {
            let help = "change its `prefix`, or remove it";
            report.add(route.get("prefix"), "an earlier route matches the same requests", help);
        }
    }
}
