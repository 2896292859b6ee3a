use super::locations;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "misspelt-location",
    level: Level::Warning,
    kinds: &[],
    summary: "A location's name is close to one that the platform offers.",
    reason: "Nothing runs in a location that does not exist. This is only a warning, since an org can have locations \
             of its own.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  staticPlacement:
    locationLinks: [//location/aws-eu-centrall-1]
",
        change: ("centrall", "central"),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    for reference in manifest.references.iter().filter(|reference| reference.target.kind.name == "location") {
        let target = &reference.target;
        let Some(meant) = locations::correction(&target.name) else { continue };
        if set.find(target).is_none() && !manifest.settings.is_declared(target) {
            let message = format!("{} is not a known location", Quoted(&target.name));
            report.add(reference.at, message, format!("did you mean `{meant}`?")).fix(Fix::guess(&target.name, meant));
        }
    }
}
