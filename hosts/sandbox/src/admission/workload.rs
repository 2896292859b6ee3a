//! The fields that a workload's type drops, and the defaults that depend on other fields.

use serde_json::{Value, json};

use crate::Options;
use crate::guess::Alternative;
use crate::json::{fill, take, text, visit};

/// The type of workload, a block, and the field that is silently dropped from it.
const DROPPED: [(&str, &str, &str); 5] = [
    ("cron", "containers.*", "livenessProbe"),
    ("cron", "containers.*", "readinessProbe"),
    ("cron", "defaultOptions", "autoscaling"),
    ("cron", "localOptions.*", "autoscaling"),
    ("stateful", "rolloutOptions", "maxUnavailableReplicas"),
];

/// `spec` must already have its type.
pub(super) fn complete(spec: &mut Value, settings: &Options) {
    let workload_type = text(&spec["type"]).to_owned();
    for (_, block, field) in DROPPED.iter().filter(|(own, ..)| *own == workload_type) {
        visit(spec, block, &mut |block| drop(take(block, field)));
    }
    visit(spec, "containers.*", &mut complete_probes);
    for block in ["defaultOptions", "localOptions.*"] {
        visit(spec, block, &mut |options| complete_options(&workload_type, options, settings));
    }
}

fn complete_probes(container: &mut Value) {
    let first_port = container["ports"][0]["number"].as_u64().or(container["port"].as_u64());
    for (probe, initial_delay) in [("readinessProbe", 10), ("livenessProbe", 60)] {
        let Some(probe) = container.get_mut(probe) else { continue };
        let timing = json!({
            "initialDelaySeconds": initial_delay, "periodSeconds": 10, "timeoutSeconds": 1,
            "successThreshold": 1, "failureThreshold": 3,
        });
        fill(probe, "", &timing);
        fill(probe, "httpGet", &json!({ "path": "/", "scheme": "HTTP" }));
        if let Some(port) = first_port {
            fill(probe, "httpGet", &json!({ "port": port }));
        }
    }
}

fn complete_options(workload_type: &str, options: &mut Value, settings: &Options) {
    let keeps_state = matches!(workload_type, "stateful" | "vm") && !settings.chose(Alternative::StatefulCapacityAi);
    let multi = !options["autoscaling"]["multi"].is_null();
    let capacity_ai = !(keeps_state || multi || options["autoscaling"]["metric"] == "cpu");
    fill(options, "", &json!({ "timeoutSeconds": 5, "debug": false, "suspend": false, "capacityAI": capacity_ai }));

    let scale = json!({ "minScale": 1, "maxScale": 5, "scaleToZeroDelay": 300, "maxConcurrency": 0 });
    fill(options, "autoscaling", &scale);
    if multi {
        return;
    }
    let metric = match workload_type {
        "serverless" => "concurrency",
        "standard" if options["capacityAI"] == true => "disabled",
        _ => "cpu",
    };
    fill(options, "autoscaling", &json!({ "metric": metric }));
    if options["autoscaling"]["metric"] != "keda" {
        fill(options, "autoscaling", &json!({ "target": 95 }));
    }
}
