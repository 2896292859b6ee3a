//! Defaults. They fill in only inside a block that is present.

use serde_json::{Value, json};

use super::workload;
use crate::Options;
use crate::json::{fill, items, set, text, visit};
use crate::kind::Kind;

const CIPHER_SUITES: [&str; 8] = [
    "ECDHE-ECDSA-AES256-GCM-SHA384",
    "ECDHE-ECDSA-CHACHA20-POLY1305",
    "ECDHE-ECDSA-AES128-GCM-SHA256",
    "ECDHE-RSA-AES256-GCM-SHA384",
    "ECDHE-RSA-CHACHA20-POLY1305",
    "ECDHE-RSA-AES128-GCM-SHA256",
    "AES256-GCM-SHA384",
    "AES128-GCM-SHA256",
];
const RETRY_ON: [&str; 6] =
    ["connect-failure", "refused-stream", "unavailable", "cancelled", "resource-exhausted", "retriable-status-codes"];
const QUERY_BLOCKS: [(Kind, &str); 3] =
    [(Kind::Group, "memberQuery"), (Kind::Gvc, "spec.staticPlacement.locationQuery"), (Kind::Policy, "targetQuery")];

pub(super) fn apply(kind: Kind, object: &mut Value, options: &Options) {
    for (block, defaults) in unconditional(kind) {
        fill(object, block, &defaults);
    }
    for (_, block) in QUERY_BLOCKS.iter().filter(|(own, _)| *own == kind) {
        visit(object, block, &mut complete_query);
    }
    match kind {
        Kind::Domain => visit(object, "spec", &mut complete_domain),
        Kind::Secret if matches!(text(&object["type"]), "opaque" | "userpass") => {
            fill(object, "data", &json!({ "encoding": "plain" }));
        }
        Kind::VolumeSet if object["spec"]["fileSystemType"] == "shared" => {
            visit(object, "spec", &mut |spec| set(spec, "performanceClass", "shared"));
        }
        Kind::Workload => visit(object, "spec", &mut |spec| workload::complete(spec, options)),
        _ => {}
    }
}

fn unconditional(kind: Kind) -> Vec<(&'static str, Value)> {
    match kind {
        Kind::Domain => vec![
            ("spec", json!({ "acceptAllHosts": false, "acceptAllSubdomains": false })),
            ("spec.ports.*", json!({ "number": 443, "protocol": "http2" })),
        ],
        Kind::Gvc => vec![
            // The `cpln` CLI crashes on a GVC without a spec.
            ("", json!({ "spec": {} })),
            ("spec", json!({ "endpointNamingFormat": "org" })),
            ("spec.loadBalancer", json!({ "trustedProxies": 0 })),
            ("spec.keda", json!({ "enabled": false })),
        ],
        Kind::Identity => vec![
            ("aws.trustPolicy", json!({ "Version": "2012-10-17" })),
            ("gcp", json!({ "scopes": ["https://www.googleapis.com/auth/cloud-platform"] })),
            ("ngs", json!({ "subs": -1, "data": -1, "payload": -1 })),
            ("ngs.resp", json!({ "max": 1 })),
        ],
        Kind::VolumeSet => vec![
            ("spec", json!({ "fileSystemType": "ext4" })),
            ("spec.snapshots", json!({ "createFinalSnapshot": true })),
            (
                "spec.mountOptions.resources",
                json!({ "minCpu": "500m", "maxCpu": "2000m", "minMemory": "1Gi", "maxMemory": "2Gi" }),
            ),
        ],
        Kind::Workload => vec![
            ("spec", json!({ "type": "serverless", "supportDynamicTags": false })),
            ("spec.containers.*", json!({ "cpu": "50m", "memory": "128Mi", "inheritEnv": false })),
            ("spec.containers.*.ports.*", json!({ "protocol": "http" })),
            ("spec.containers.*.volumes.*", json!({ "recoveryPolicy": "retain" })),
            ("spec.containers.*.gpu.nvidia", json!({ "quantity": 1 })),
            ("spec.containers.*.gpu.custom", json!({ "quantity": 1 })),
            ("spec.containers.*.metrics", json!({ "path": "/metrics" })),
            (
                "spec.firewallConfig.external",
                json!({
                    "inboundAllowCIDR": [], "inboundBlockedCIDR": [],
                    "outboundAllowCIDR": [], "outboundBlockedCIDR": [],
                    "outboundAllowHostname": [], "outboundAllowPort": [],
                }),
            ),
            ("spec.firewallConfig.external.outboundAllowPort.*", json!({ "protocol": "tcp" })),
            ("spec.firewallConfig.internal", json!({ "inboundAllowType": "none", "inboundAllowWorkload": [] })),
            ("spec.job", json!({ "concurrencyPolicy": "Forbid", "historyLimit": 5, "restartPolicy": "Never" })),
            (
                "spec.rolloutOptions",
                json!({ "terminationGracePeriodSeconds": 90, "minReadySeconds": 0, "scalingPolicy": "OrderedReady" }),
            ),
            ("spec.loadBalancer", json!({ "replicaDirect": false })),
            ("spec.requestRetryPolicy", json!({ "attempts": 2, "retryOn": RETRY_ON })),
            ("spec.vm", json!({ "guestOS": "linux", "runStrategy": "Always" })),
            ("spec.vm.bootDisk", json!({ "bus": "virtio" })),
            ("spec.vm.firmware", json!({ "bootloader": "efi" })),
            ("spec.vm.clock", json!({ "timezone": "UTC" })),
            ("spec.vm.networks.*", json!({ "name": "default" })),
            ("spec.vm.accessCredentials.*", json!({ "deliveryMethod": "qemuGuestAgent" })),
        ],
        _ => Vec::new(),
    }
}

fn complete_query(query: &mut Value) {
    fill(query, "spec", &json!({ "match": "all" }));
    fill(query, "spec.terms.*", &json!({ "op": "=" }));
    fill(query, "spec.sort", &json!({ "order": "asc" }));
}

fn complete_domain(spec: &mut Value) {
    let dns_mode = if spec["gvcLink"].is_null() { "cname" } else { "ns" };
    fill(spec, "", &json!({ "dnsMode": dns_mode }));
    if items(&spec["ports"]).is_empty() {
        set(spec, "ports", json!([{ "number": 443, "protocol": "http2", "routes": [] }]));
    }
    visit(spec, "ports.*", &mut |port| {
        if port["number"] == 443 && port["protocol"] != "tcp" {
            fill(port, "", &json!({ "tls": {} }));
        }
        fill(port, "tls", &json!({ "minProtocolVersion": "TLSV1_2", "cipherSuites": CIPHER_SUITES }));
    });
    visit(spec, "ports.*.routes.*", &mut |route| {
        if route["regex"].is_null() {
            fill(route, "", &json!({ "prefix": "/" }));
        }
    });
}
