use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "mesh-bypass",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload runs as user 1337.",
    reason: "That is the proxy's user, whose traffic goes around the service mesh and the firewall.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  securityOptions: {runAsUser: 1337}
",
        change: ("1337", "1000"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let user = workload.get("spec.securityOptions.runAsUser");
    if user.number() == Some(1337.0) {
        report.add(user, "the traffic of user 1337 bypasses the mesh and the firewall", "run as another user");
    }
}
