//! Autoscaling and Capacity AI. A location's options fall back on the default ones.

mod capacity_ai_with_cpu;
mod capacity_ai_with_multi;
mod conflicting_scaling;
mod keda_not_set_up;
mod min_above_max_scale;
mod never_reaches_zero;
mod never_scales;
mod scale_to_zero;
mod target_above_100;
mod unsupported_metric;

use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "scaling",
    rules: &[
        &capacity_ai_with_cpu::RULE,
        &capacity_ai_with_multi::RULE,
        &conflicting_scaling::RULE,
        &keda_not_set_up::RULE,
        &min_above_max_scale::RULE,
        &never_reaches_zero::RULE,
        &never_scales::RULE,
        &scale_to_zero::RULE,
        &target_above_100::RULE,
        &unsupported_metric::RULE,
    ],
};
