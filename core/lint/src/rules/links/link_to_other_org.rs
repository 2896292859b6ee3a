use super::invalid_link::{Refusal, refusal};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "link-to-other-org",
    level: Level::Warning,
    kinds: &[],
    summary: "A link leads into another org.",
    reason: "The platform refuses it. It is only a warning because the org that lint is given, as by a profile, need \
             not be the one that the manifest is applied to.",
    example: Example {
        wrong: "
apiVersion: cpln.io/v1
kind: gvc
metadata: {name: prod}
org: acme
spec:
  pullSecretLinks: [/org/acme-dev/secret/registry]
",
        change: ("/org/acme-dev/", "//"),
    },
    check: Check::Field(Selector::Link, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some((link, kinds)) = visit.link() else { return };
    if let Some(Refusal::OtherOrg) = refusal(visit.manifest.id, link, kinds) {
        let message = format!("{} is not in the org {}", visit.at, Quoted(&visit.manifest.id.org));
        report.add(visit.at, message, "start it with `//`, which stands for the resource's own org");
    }
}
