use crate::prelude::*;
use crate::rules::links::lacks_gvc;

pub static RULE: Rule = Rule {
    name: "caller-without-gvc",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload in `inboundAllowWorkload` lacks its GVC.",
    reason: "The platform's documentation says that it refuses `//workload/NAME` here, although its validator reads \
             that as a workload of the same GVC. The full link is safe either way.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  firewallConfig:
    internal: {inboundAllowType: workload-list, inboundAllowWorkload: [//workload/web]}
",
        change: ("//workload/web", "//gvc/prod/workload/web"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let callers = workload.get("spec.firewallConfig.internal.inboundAllowWorkload").texts();
    for (at, link) in callers.filter(|(_, link)| lacks_gvc(link)) {
        let full = format!("//gvc/{}{}", workload.id.stated_gvc().unwrap_or("GVC"), &link[1..]);
        report.add(at, format!("{at} does not say which GVC"), format!("write {}", Quoted(&full)));
    }
}
