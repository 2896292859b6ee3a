use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-permission",
    level: Level::Warning,
    kinds: &["policy"],
    summary: "A binding lists a permission twice.",
    reason: "The platform keeps only one, and another was probably meant.",
    example: Example {
        wrong: "
kind: policy
name: readers
targetKind: secret
target: all
bindings: [{permissions: [view, view], principalLinks: [//group/viewers]}]
",
        change: ("[view, view]", "[view, use]"),
    },
    check: Check::Resource(check),
};

fn check(policy: &Manifest, report: &mut Report) {
    for binding in policy.get("bindings").items() {
        for (at, _) in duplicates(binding.get("permissions").texts(), |(_, text)| Some(*text)) {
            report.add(at, format!("{at} is listed already"), "remove one");
        }
    }
}
