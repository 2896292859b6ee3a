use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "geo-headers",
    level: Level::Error,
    kinds: &["workload"],
    summary: "`geoLocation` is on, but has no header, or the same one for two facts.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  loadBalancer: {geoLocation: {enabled: true}}
",
        change: ("enabled: true", "enabled: true, headers: {country: X-Country}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let location = workload.get("spec.loadBalancer.geoLocation");
    if !location.get("enabled").is_true() {
        return;
    }
    let headers = location.get("headers");
    if !headers.entries().any(|(_, name)| name.exists()) {
        let help = "name one under `headers` for `asn`, `city`, `country` or `region`";
        report.add(headers.or(location.get("enabled")), "`geoLocation` has no header to set", help);
    }
    for name in duplicates(headers.entries().map(|(_, name)| name), |name| name.text()) {
        report.add(name, format!("another fact has the header {name} too"), "give each its own header");
    }
}
