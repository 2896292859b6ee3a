//! The fields that a workload's type drops, and the defaults that depend on other fields.

use serde_json::{Value, json};

use crate::Options;
use crate::guess::Alternative;
use crate::json::{fill, items, take, text, visit};

/// The type of workload, a block, and the field that is silently dropped from it.
const DROPPED: [(&str, &str, &str); 6] = [
    ("cron", "containers.*", "livenessProbe"),
    ("cron", "containers.*", "readinessProbe"),
    ("stateful", "rolloutOptions", "maxUnavailableReplicas"),
    ("vm", "rolloutOptions", "maxSurgeReplicas"),
    ("vm", "rolloutOptions", "rolloutOnReferenceChange"),
    ("vm", "rolloutOptions", "scalingPolicy"),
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
    let grpc = items(&container["ports"]).iter().find(|port| port["protocol"] == "grpc");
    let grpc_port = grpc.and_then(|port| port["number"].as_u64()).or(first_port);
    for (probe, initial_delay) in [("readinessProbe", 10), ("livenessProbe", 60)] {
        let Some(probe) = container.get_mut(probe) else { continue };
        let timing = json!({
            "initialDelaySeconds": initial_delay, "periodSeconds": 10, "timeoutSeconds": 1,
            "successThreshold": 1, "failureThreshold": 3,
        });
        fill(probe, "", &timing);
        fill(probe, "httpGet", &json!({ "path": "/", "scheme": "HTTP" }));
        for (handler, port) in [("grpc", grpc_port), ("httpGet", first_port), ("tcpSocket", first_port)] {
            if let Some(port) = port {
                fill(probe, handler, &json!({ "port": port }));
            }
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
        return fill(options, "autoscaling.multi.*", &json!({ "target": 95 }));
    }
    if options["autoscaling"]["metric"] != "keda" {
        fill(options, "autoscaling", &json!({ "target": 95 }));
    }
    if options["autoscaling"]["metric"] == "latency" {
        fill(options, "autoscaling", &json!({ "metricPercentile": "p50" }));
    }
    let metric = match workload_type {
        "standard" if options["capacityAI"] != true => "cpu",
        "standard" | "vm" => "disabled",
        _ => "concurrency",
    };
    // The metric comes last, so a block that is added for its sake has nothing else.
    fill(options, "", &json!({ "autoscaling": {} }));
    fill(options, "autoscaling", &json!({ "metric": metric }));
}
