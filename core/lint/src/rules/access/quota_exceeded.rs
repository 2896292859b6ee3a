use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "quota-exceeded",
    level: Level::Error,
    kinds: &[],
    summary: "The manifests hold more resources of a kind than its quota allows.",
    reason: "The platform refuses the one too many. Quotas differ between orgs, so the rule only knows those under \
             `lint.quotas` in `aileron.yaml`. A quota on a kind that lives in a GVC holds for each GVC. The example \
             has a quota of one agent. `replica-quota` and `volume-set-quota` warn at the defaults that are known.",
    example: Example {
        wrong: "
kind: agent
name: office
---
kind: agent
name: warehouse
",
        change: ("---\nkind: agent\nname: warehouse\n", ""),
    },
    check: Check::Set(check),
};

fn check(manifest: &Manifest, set: &Set, report: &mut Report) {
    let Some(quota) = manifest.settings.quota(manifest.id.kind) else { return };
    if set.is_at_index(manifest.id, quota) {
        let message =
            format!("{} is beyond the quota of {quota} for the kind `{}`", manifest.id, manifest.id.kind.name);
        report.add(manifest.name, message, "have the quota raised, and then raise `lint.quotas` in aileron.yaml");
    }
}
