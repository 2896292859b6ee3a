use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "group-member",
    level: Level::Error,
    kinds: &["group"],
    summary: "A group's member is neither a user nor a service account.",
    reason: "The platform refuses it. Groups hold no identities and no other groups.",
    example: Example {
        wrong: "
kind: group
name: deployers
memberLinks: [//gvc/prod/identity/ci]
",
        change: ("//gvc/prod/identity/ci", "//serviceaccount/ci"),
    },
    check: Check::Resource(check),
};

fn check(group: &Manifest, report: &mut Report) {
    for link in group.get("memberLinks").items() {
        if let Some(member) = group.resolve(link).filter(|member| member.kind.name != "serviceaccount") {
            let help = "name it in the policy's `principalLinks` instead";
            report.add(link, format!("{member} cannot be in a group"), help);
        }
    }
}
