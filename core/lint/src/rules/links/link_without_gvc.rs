use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "link-without-gvc",
    level: Level::Error,
    kinds: &[],
    summary: "A link to an identity, workload or volume set does not say which GVC.",
    reason: "Outside a GVC nothing supplies it, so the platform refuses the link.",
    example: Example {
        wrong: "
kind: policy
name: api
targetKind: secret
target: all
bindings:
  - {permissions: [reveal], principalLinks: [//identity/api]}
",
        change: ("//identity/api", "//gvc/prod/identity/api"),
    },
    check: Check::Field(Selector::Link, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let id = visit.manifest.id;
    let Some((link, kinds)) = visit.link() else { return };
    if !kinds.is_empty() && id.gvc.is_none() && !id.kind.cascades && super::lacks_gvc(link) {
        let help = format!("write {}", Quoted(&format!("//gvc/GVC{}", &link[1..])));
        report.add(visit.at, format!("{} does not say which GVC", visit.at), help);
    }
}
