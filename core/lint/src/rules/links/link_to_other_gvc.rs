use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "link-to-other-gvc",
    level: Level::Error,
    kinds: &["workload", "gvc"],
    summary: "A workload or a GVC uses an identity or a volume set of another GVC.",
    reason: "Both serve only the workloads of their own GVC, and the platform refuses the link. It does the same \
             with the identity and the workload that a GVC names.",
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
    let id = manifest.id;
    let Some(own) = (if id.kind.cascades { Some(id.name.as_str()) } else { id.stated_gvc() }) else { return };
    for reference in manifest.references.iter().filter(|reference| !reference.field.weak) {
        let target = &reference.target;
        if target.stated_gvc().is_some_and(|gvc| gvc != own) {
            let message = format!("{target} is not in the GVC {}", Quoted(own));
            report.add(reference.at, message, format!("use one of the kind `{}` in {}", target.kind.name, Quoted(own)));
        }
    }
}
