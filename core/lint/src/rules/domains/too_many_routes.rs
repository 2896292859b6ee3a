use crate::prelude::*;

const OVERRIDE: &str = "cpln/routeLimitOverride";

pub static RULE: Rule = Rule {
    name: "too-many-routes",
    level: Level::Error,
    kinds: &["domain"],
    summary: "A port has more than 150 routes.",
    reason: "The platform refuses it. The tag `cpln/routeLimitOverride` allows 200, whatever its value. The \
             example repeats one route, to stay short.",
    example: Example {
        wrong: "
kind: domain
name: example.com
tags:
  aileron.cpln.io/lint-ignore: duplicate-route
spec:
  ports:
    - routes: [&r {regex: /, workloadLink: //gvc/prod/workload/web},
        *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,
        *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,
        *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,
        *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,
        *r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r,*r]
",
        change: ("tags:\n", "tags:\n  cpln/routeLimitOverride: true\n"),
    },
    check: Check::Resource(check),
};

fn check(domain: &Manifest, report: &mut Report) {
    for routes in domain.get("spec.ports").items().map(|port| port.get("routes")) {
        // The schema has the limit that no tag lifts.
        if (151..=200).contains(&routes.items().len()) && !domain.tag(OVERRIDE).exists() {
            let help = format!("use at most 150, or add the tag `{OVERRIDE}: true`");
            report.add(routes, format!("the port has {} routes", routes.items().len()), help);
        }
    }
}
