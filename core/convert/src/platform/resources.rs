//! A container's CPU, memory and GPUs, within the platform's rules.

use serde_json::{Value, json};

use crate::app::Container;
use crate::known;
use crate::report::Rule;

/// For a container that had no limit. The platform's own defaults are too small for most apps.
const USUAL_CPU: u64 = 250;
const USUAL_MEMORY: u64 = 512;
const LEAST_CPU: u64 = 25;
const LEAST_MEMORY: u64 = 32;
const MEBIBYTES_PER_MILLICORE: u64 = 8;
const MOST_GPUS: u64 = 4;

pub fn write(container: &Container, is_stateful: bool, written: &mut Value) {
    let (asked, at) = (&container.resources, container.at);
    let usual_memory = known::image(&container.base_image).map_or(0, |image| image.memory).max(USUAL_MEMORY);
    // A request is no limit, and is often far less than the program uses.
    let mut memory = asked.memory.unwrap_or(asked.min_memory.unwrap_or(0).max(usual_memory)).max(LEAST_MEMORY);
    let mut cpu = asked.cpu.unwrap_or(asked.min_cpu.unwrap_or(0).max(USUAL_CPU)).max(LEAST_CPU);
    cpu = cpu.max(memory.div_ceil(MEBIBYTES_PER_MILLICORE));
    if let Some((count, at)) = asked.gpus {
        let count = super::clamp(at, "quantity", count, 1, MOST_GPUS);
        memory = memory.clamp(count * 7 * 1024, count * 31 * 1024);
        cpu = cpu.clamp(if count == 1 && memory <= 14_000 { 2000 } else { count * 4000 }, count * 8000);
        written["gpu"] = json!({"nvidia": {"model": "t4", "quantity": count}});
        at.warn(
            Rule::Adjusted,
            "the GPU is a T4, which sets limits on `cpu` and `memory`",
            "for a larger one, choose `a10g`",
        );
    }
    let mut changes = Vec::new();
    for (key, min_key, unit, most, limit, request, least, widest) in [
        ("cpu", "minCpu", "m", cpu, asked.cpu, asked.min_cpu, LEAST_CPU, 4000),
        ("memory", "minMemory", "Mi", memory, asked.memory, asked.min_memory, LEAST_MEMORY, 4096),
    ] {
        written[key] = format!("{most}{unit}").into();
        changes.extend((limit != Some(most)).then(|| format!("`{key}` is {most}{unit}")));
        let Some(request) = request.filter(|request| *request < most && asked.gpus.is_none()) else {
            continue;
        };
        let lowest = if is_stateful { most.div_ceil(4).max(most.saturating_sub(widest)) } else { 0 };
        let min = request.max(least).max(lowest);
        written[min_key] = format!("{min}{unit}").into();
        changes.extend((min != request).then(|| format!("`{min_key}` is {min}{unit}")));
    }
    if !changes.is_empty() {
        let cause = if asked.cpu.is_some() && asked.memory.is_some() {
            "to meet the platform's rules"
        } else {
            "since the platform needs limits"
        };
        at.warn(
            Rule::Adjusted,
            format!("{}, {cause}", changes.join(" and ")),
            "set what the app needs; you pay for it",
        );
    }
}
