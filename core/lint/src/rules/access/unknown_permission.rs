use crate::prelude::*;
use crate::spelling::suggestion;

const ON_ALL: [&str; 3] = ["edit", "view", "manage"];
/// What each kind has besides [`ON_ALL`].
const BY_KIND: [(&str, &str); 17] = [
    ("agent", "create delete use"),
    ("auditctx", "create readAudit writeAudit"),
    ("cloudaccount", "create delete browse"),
    ("domain", "create delete use"),
    ("group", "create delete"),
    ("gvc", "create delete configureLoadBalancer"),
    ("identity", "create delete use"),
    ("image", "create delete pull"),
    ("location", "create use"),
    ("org", "exec exec.echo grafanaAdmin readLogs readMetrics readUsage viewAccessReport"),
    ("policy", "create delete"),
    ("quota", "create"),
    ("secret", "create delete use reveal"),
    ("serviceaccount", "create delete addKey"),
    ("user", "delete invite impersonate"),
    (
        "volumeset",
        "create delete exec exec.createVolumeSnapshot exec.deleteVolumeSnapshot exec.deleteVolume exec.expandVolume \
         exec.shrinkVolume exec.restoreVolume",
    ),
    ("workload", "create delete connect configureLoadBalancer exec exec.runCronWorkload exec.stopReplica"),
];

pub static RULE: Rule = Rule {
    name: "unknown-permission",
    level: Level::Warning,
    kinds: &["policy"],
    summary: "A permission does not exist for the policy's `targetKind`.",
    reason: "It grants nothing, and the platform may refuse it. Kinds whose permissions are not documented, such as \
             `ipset`, are not checked.",
    example: Example {
        wrong: "
kind: policy
name: readers
targetKind: secret
target: all
bindings: [{permissions: [reveall], principalLinks: [//group/viewers]}]
",
        change: ("reveall", "reveal"),
    },
    check: Check::Resource(check),
};

/// Those that a policy can grant on a kind; none if they are not documented.
pub fn permissions_on(kind: &str) -> Vec<&'static str> {
    let own = BY_KIND.iter().filter(|(name, _)| *name == kind);
    own.flat_map(|(_, own)| ON_ALL.into_iter().chain(own.split(' '))).collect()
}

fn check(policy: &Manifest, report: &mut Report) {
    let kind = policy.get("targetKind").text().unwrap_or_default();
    let known = permissions_on(kind);
    if known.is_empty() {
        return;
    }
    let permissions = policy.get("bindings").items().flat_map(|binding| binding.get("permissions").texts());
    for (at, text) in permissions.filter(|(_, text)| !known.contains(text)) {
        let fix = crate::nearest(text, known.iter().copied()).and_then(|meant| Fix::guess(text, meant));
        report.add(at, format!("{at} is not a permission on the kind `{kind}`"), suggestion(text, &known)).fix(fix);
    }
}
