use crate::prelude::*;
use crate::spelling::one_of;

pub static RULE: Rule = Rule {
    name: "wrong-link-kind",
    level: Level::Error,
    kinds: &[],
    summary: "A link names a resource of a kind that its field does not take.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  identityLink: //serviceaccount/api
  containers: [{name: api, image: 'api:1'}]
",
        change: ("//serviceaccount/api", "//identity/api"),
    },
    check: Check::Field(Selector::Link, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some((link, kinds)) = visit.link() else { return };
    // A group's members have a rule of their own.
    if kinds.is_empty() || visit.key == "memberLinks" && visit.manifest.resolve(visit.at).is_some() {
        return;
    }
    let kind = visit.manifest.resolve(visit.at).map(|target| target.kind.name).or_else(|| super::other_kind(link));
    if let Some(kind) = kind.filter(|kind| !kinds.contains(kind)) {
        let message = format!("{} links to the kind `{kind}`", visit.subject());
        report.add(visit.at, message, format!("link to the kind {}", one_of(kinds)));
    }
}
