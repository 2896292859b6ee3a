use crate::prelude::*;
use crate::set::in_different_gvcs;

pub static RULE: Rule = Rule {
    name: "link-to-other-gvc",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload uses an identity or a volume set of another GVC.",
    reason: "Both serve only the workloads of their own GVC.",
    example: Example {
        wrong: "
kind: workload
name: api
gvc: prod
spec:
  type: standard
  identityLink: //gvc/staging/identity/api
  containers: [{name: api, image: 'api:1'}]
",
        change: ("//gvc/staging/", "//gvc/prod/"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    for reference in manifest.references.iter().filter(|reference| !reference.field.weak) {
        let target = &reference.target;
        if in_different_gvcs(manifest.id, target) {
            let own = manifest.id.stated_gvc().unwrap_or_default();
            let message = format!("{target} is not in this workload's GVC, {}", Quoted(own));
            report.add(reference.at, message, format!("use one of the kind `{}` in {}", target.kind.name, Quoted(own)));
        }
    }
}
