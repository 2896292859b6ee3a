//! Autoscaling and Capacity AI. A location's options do not fall back on the default ones.

mod capacity_ai_with_cpu;
mod capacity_ai_with_multi;
mod conflicting_scaling;
mod kata_with_multi;
mod keda_fallback;
mod keda_not_set_up;
mod min_above_max_scale;
mod never_reaches_zero;
mod never_scales;
mod scale_to_zero;
mod target_above_100;
mod unsupported_metric;

use crate::cursor::Cursor;
use crate::manifest::Manifest;
use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "scaling",
    rules: &[
        &capacity_ai_with_cpu::RULE,
        &capacity_ai_with_multi::RULE,
        &conflicting_scaling::RULE,
        &kata_with_multi::RULE,
        &keda_fallback::RULE,
        &keda_not_set_up::RULE,
        &min_above_max_scale::RULE,
        &never_reaches_zero::RULE,
        &never_scales::RULE,
        &scale_to_zero::RULE,
        &target_above_100::RULE,
        &unsupported_metric::RULE,
    ],
};

/// Whether a standard or stateful workload scales on requests alone, as a stateful one does by default.
fn follows_requests(workload: &Manifest, scaling: Cursor) -> bool {
    let metric = scaling.get("metric");
    metric.is_one_of(&["rps", "concurrency"])
        || workload.is_type(&["stateful"]) && !metric.exists() && !scaling.get("multi").exists()
}
