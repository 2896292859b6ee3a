//! A workload's containers, ports, variables and options.

mod cron;
mod disruption_budget;
mod dropped_setting;
mod duplicate_container;
mod duplicate_port;
mod geo_headers;
mod gpu_requirements;
mod hosted_sandbox;
mod image;
mod invalid_image;
mod invalid_rollout;
mod invalid_schedule;
pub(super) mod invalid_uri;
mod long_grace_period;
mod long_timeout;
mod memory_cpu_ratio;
mod mesh_bypass;
mod minimum_above_limit;
mod missing_image;
mod missing_schedule;
mod port_variable;
mod probe_check;
mod replica_direct;
pub(super) mod reserved_name;
pub(super) mod reserved_port;
pub(super) mod reserved_variable;
mod serverless_port;
mod stateful_resource_gap;
mod stuck_rollout;
mod too_few_resources;
mod vm_requirements;
mod wrong_workload_type;

use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "workloads",
    rules: &[
        &disruption_budget::RULE,
        &dropped_setting::RULE,
        &duplicate_container::RULE,
        &duplicate_port::RULE,
        &geo_headers::RULE,
        &gpu_requirements::RULE,
        &hosted_sandbox::RULE,
        &invalid_image::RULE,
        &invalid_rollout::RULE,
        &invalid_schedule::RULE,
        &invalid_uri::RULE,
        &long_grace_period::RULE,
        &long_timeout::RULE,
        &memory_cpu_ratio::RULE,
        &mesh_bypass::RULE,
        &minimum_above_limit::RULE,
        &missing_image::RULE,
        &missing_schedule::RULE,
        &port_variable::RULE,
        &probe_check::RULE,
        &replica_direct::RULE,
        &reserved_name::RULE,
        &reserved_port::RULE,
        &reserved_variable::RULE,
        &serverless_port::RULE,
        &stateful_resource_gap::RULE,
        &stuck_rollout::RULE,
        &too_few_resources::RULE,
        &vm_requirements::RULE,
        &wrong_workload_type::RULE,
    ],
};
