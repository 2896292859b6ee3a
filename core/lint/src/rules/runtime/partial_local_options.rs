use aileron_model::schema::Field;
use serde_json::Value;

use super::placement::{replica_range, runs};
use crate::prelude::*;
use crate::spelling::one_of;

/// The settings whose default the schema cannot give.
const DEPEND_ON_TYPE: [&str; 2] = ["capacityAI", "metric"];

pub static RULE: Rule = Rule {
    name: "partial-local-options",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "An entry of `localOptions` leaves out a setting that `defaultOptions` has.",
    reason: "The entry is not merged with `defaultOptions`: what it leaves out gets the platform's default. Settings \
             that make no difference in that location are not reported.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1'}]
  defaultOptions: {timeoutSeconds: 120}
  localOptions: [{location: //location/aws-eu-west-1, debug: true}]
",
        change: ("debug: true", "debug: true, timeoutSeconds: 120"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let (defaults, entries) = (workload.get("spec.defaultOptions"), workload.get("spec.localOptions").items());
    if entries.len() == 0 {
        return;
    }
    let Some(schema) = workload.id.kind.schema().known("spec").and_then(|spec| spec.known("defaultOptions")) else {
        return;
    };
    let mut chosen = Vec::new();
    collect_chosen(schema, defaults, "", &mut chosen);
    for entry in entries.filter(|entry| entry.is_object() && runs(workload, *entry)) {
        let mut lost = Vec::new();
        for path in &chosen {
            if !entry.get(path).exists() && matters(workload, entry, path, defaults.get(path)) {
                lost.push(path.as_str());
            }
        }
        if !lost.is_empty() {
            let message = format!("this location will not get {} from `defaultOptions`", one_of(&lost));
            let help = "repeat each in this entry, or it takes the platform's default";
            report.add(entry.get("location"), message, help);
        }
    }
}

/// Adds the path of each setting that is not the platform's default.
fn collect_chosen(schema: &Field, options: Cursor, prefix: &str, chosen: &mut Vec<String>) {
    for field in schema.fields() {
        let (at, path) = (options.key(field.name), format!("{prefix}{}", field.name));
        let default = field.default.as_ref().or(field.usually.as_ref());
        if at.is_object() {
            collect_chosen(field, at, &format!("{path}."), chosen);
        } else if at.is_filled() && (DEPEND_ON_TYPE.contains(&field.name) || !is_default(at, default)) {
            chosen.push(path);
        }
    }
}

/// A switch that has no default is off.
fn is_default(at: Cursor, default: Option<&Value>) -> bool {
    at.value == default.or(Some(&Value::Bool(false)))
}

/// Whether the location would behave differently with this setting.
fn matters(workload: &Manifest, entry: Cursor, path: &str, value: Cursor) -> bool {
    if workload.is_type(&["cron"]) && (path.starts_with("autoscaling.") || path == "capacityAI") {
        return false;
    }
    let scaling = entry.get("autoscaling");
    let has_own_signal = scaling.get("metric").exists() || scaling.get("multi").is_filled();
    let is_fixed = replica_range(entry).is_some_and(|(least, most)| least == most);
    let usual_metric = workload.get("spec.defaultOptions.autoscaling.metric");
    let metric = if has_own_signal { scaling.get("metric") } else { usual_metric };
    let has_same_signal = !scaling.get("multi").is_filled() && metric.text() == usual_metric.text();
    match path.strip_prefix("autoscaling.").unwrap_or(path) {
        "capacityAI" => value.is_true() != gets_capacity_ai(workload, entry),
        "metric" => !has_own_signal && !is_fixed && !value.is(default_metric(workload, entry)),
        "maxScale" => !metric.is("disabled"),
        "scaleToZeroDelay" => scaling.get("minScale").number() == Some(0.0),
        "target" | "metricPercentile" | "multi" => has_same_signal && !is_fixed && !metric.is("disabled"),
        name if name.starts_with("keda.") => has_same_signal,
        _ => true,
    }
}

fn gets_capacity_ai(workload: &Manifest, entry: Cursor) -> bool {
    let (written, scaling) = (entry.get("capacityAI"), entry.get("autoscaling"));
    if written.exists() {
        return written.is_true();
    }
    !workload.is_type(&["stateful", "vm"]) && !scaling.get("metric").is("cpu") && !scaling.get("multi").is_filled()
}

fn default_metric(workload: &Manifest, entry: Cursor) -> &'static str {
    match workload.workload_type() {
        Some("serverless") => "concurrency",
        Some("standard") if gets_capacity_ai(workload, entry) => "disabled",
        _ => "cpu",
    }
}
