//! A volume set's spec.

use serde_json::Value;

use super::check::Check::*;
use super::check::{ANY, Table, demand};
use super::forms::{is_decimal, is_digits, is_word};
use super::quantity::{CPU, MEMORY, are_close, mebibytes, millicores};
use super::schedule::SCHEDULE;
use crate::json::at;
use crate::refusal::Refusal;

pub(super) const FIELDS: Table = &[
    ("spec.initialCapacity", &[Required]),
    ("spec.initialCapacity spec.autoscaling.maxCapacity", &[Integer(10, 65536)]),
    ("spec.performanceClass", &[OneOf("general-purpose-ssd high-throughput-ssd shared")]),
    ("spec.fileSystemType", &[OneOf("ext4 xfs shared")]),
    ("spec.storageClassSuffix", &[Form(is_suffix, "a letter, then letters, digits, dashes and underscores")]),
    ("spec.snapshots.createFinalSnapshot spec.autoscaling.predictive.enabled", &[Boolean]),
    ("spec.snapshots.retentionDuration", &[Form(is_duration, "a number of d, h or m")]),
    ("spec.snapshots.schedule", &[SCHEDULE, Form(is_at_most_hourly, "no more frequent than hourly")]),
    ("spec.autoscaling.minFreePercentage", &[Number(1.0, 100)]),
    ("spec.autoscaling.scalingFactor spec.autoscaling.predictive.scalingFactor", &[Number(1.1, ANY)]),
    ("spec.autoscaling.predictive.lookbackHours", &[Number(1.0, 168)]),
    ("spec.autoscaling.predictive.projectionHours", &[Number(1.0, 72)]),
    ("spec.autoscaling.predictive.minDataPoints", &[Integer(2, 100)]),
    ("spec.autoscaling.predictive.minGrowthRateGBPerHour", &[Number(0.0, ANY)]),
    ("spec.mountOptions.resources.minCpu spec.mountOptions.resources.maxCpu", CPU),
    ("spec.mountOptions.resources.minMemory spec.mountOptions.resources.maxMemory", MEMORY),
];

pub(super) fn check_relations(spec: &Value) -> Result<(), Refusal> {
    let (class, scaling) = (&spec["performanceClass"], &spec["autoscaling"]);
    demand(!class.is_null(), "spec.performanceClass", "is required")?;
    let is_shared = spec["fileSystemType"] == "shared";
    demand(class != "shared" || is_shared, "spec.performanceClass", "may be shared only with a shared file system")?;
    let capacity = spec["initialCapacity"].as_f64();
    let is_large = capacity >= Some(200.0);
    demand(is_large || class != "high-throughput-ssd", "spec.initialCapacity", "must be at least 200 in this class")?;
    let can_grow = scaling["maxCapacity"].is_null() || scaling["maxCapacity"].as_f64() >= capacity;
    demand(can_grow, "spec.autoscaling.maxCapacity", "must be at least initialCapacity")?;
    for field in ["minFreePercentage", "scalingFactor"] {
        let is_missing = scaling["predictive"]["enabled"] == true && scaling[field].is_null();
        demand(!is_missing, &format!("spec.autoscaling.{field}"), "is required for predictive scaling")?;
    }

    let label = "mountOptions.resources";
    let resources = at(spec, label);
    let bounds = [
        ("maxCpu", millicores(&resources["minCpu"]), millicores(&resources["maxCpu"]), 4000.0, "m"),
        ("maxMemory", mebibytes(&resources["minMemory"]), mebibytes(&resources["maxMemory"]), 4096.0, "Mi"),
    ];
    for (field, least, most, gap, unit) in bounds {
        let complaint = format!("must be from one to four times its minimum, and within {gap}{unit} of it");
        demand(least <= most && are_close(least, most, gap), &format!("spec.{label}.{field}"), &complaint)?;
    }
    Ok(())
}

fn is_suffix(suffix: &str) -> bool {
    suffix.starts_with(char::is_alphabetic) && is_word(suffix, "-_")
}

fn is_duration(text: &str) -> bool {
    text.strip_suffix(['d', 'h', 'm']).is_some_and(is_decimal)
}

fn is_at_most_hourly(schedule: &str) -> bool {
    schedule.split_whitespace().next().is_some_and(is_digits)
}
