//! A workload's containers, ports, variables and options.

mod cron;
mod dropped_setting;
mod duplicate_container;
mod duplicate_port;
mod gpu_requirements;
mod invalid_schedule;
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
mod reserved_name;
mod reserved_port;
mod reserved_variable;
mod serverless_port;
mod stateful_resource_gap;
mod stuck_rollout;
mod too_few_resources;
mod wrong_workload_type;

use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "workloads",
    rules: &[
        &dropped_setting::RULE,
        &duplicate_container::RULE,
        &duplicate_port::RULE,
        &gpu_requirements::RULE,
        &invalid_schedule::RULE,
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
        &wrong_workload_type::RULE,
    ],
};
