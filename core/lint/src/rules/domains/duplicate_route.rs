use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-route",
    level: Level::Error,
    kinds: &["domain"],
    summary: "Two routes of a port have the same `prefix` or `regex`, and the same host.",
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
        let routes = port.get("routes").items().filter(|route| route.is_object());
        for route in duplicates(routes, |route| Some((path(*route).text().unwrap_or("/"), super::host(*route).text())))
        {
            report.add(path(route), "an earlier route matches the same requests", "change its path, or remove it");
        }
    }
}

fn path(route: Cursor) -> Cursor {
    route.get("prefix").or(route.get("regex"))
}
