use crate::prelude::*;

const DEFAULT_QUOTA: usize = 10;

pub static RULE: Rule = Rule {
    name: "volume-set-quota",
    level: Level::Warning,
    kinds: &["volumeset"],
    summary: "A GVC has more volume sets than the default quota allows.",
    reason: "An org starts with a quota of 10 for each GVC. If you state yours as `volumeset` under `lint.quotas` in \
             `aileron.yaml`, `quota-exceeded` checks that instead.",
    example: Example {
        wrong: "
[
  {kind: volumeset, name: disk-1, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-2, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-3, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-4, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-5, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-6, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-7, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-8, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-9, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-10, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
  {kind: volumeset, name: disk-11, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},
]
",
        change: (
            "  {kind: volumeset, name: disk-11, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}},\n",
            "",
        ),
    },
    check: Check::Set(check),
};

fn check(volume_set: &Manifest, set: &Set, report: &mut Report) {
    if volume_set.settings.quota(volume_set.id.kind).is_none() && set.is_at_index(volume_set.id, DEFAULT_QUOTA) {
        let message = format!("{} will be refused under the default quota of {DEFAULT_QUOTA} for a GVC", volume_set.id);
        let help = "have the quota raised, and then set `lint.quotas.volumeset` in aileron.yaml";
        report.add(volume_set.name, message, help);
    }
}
