//! A workload's `status`, `health` and deployments.

use serde_json::{Value, json};

use super::rollout::{Container, Phase, Revision};
use super::{locations, replicas_in};
use crate::address::Address;
use crate::json::{set, text};
use crate::store::Resource;

const SUSPENDED: &str = "The workload is suspended or scaled to zero in this location";
/// A container that never starts is already in a crash loop when its version settles.
const RESTARTS_BEFORE_FAILING: u32 = 3;

pub(super) fn add_status(gvc: &Value, address: &Address, workload: &Resource, object: &mut Value) {
    let endpoint = format!("https://{}", host(gvc, address));
    let status = json!({
        "parentId": gvc["id"],
        "endpoint": endpoint,
        "canonicalEndpoint": endpoint,
        "internalName": format!("{}.{}.cpln.local", address.name, text(&gvc["name"])),
    });
    set(object, "status", status);

    let replicas: Vec<_> = locations(gvc).into_iter().map(|name| replicas_in(&workload.object, name)).collect();
    let total_replicas: u64 = replicas.iter().sum();
    let serves = workload.rollout.serving.is_some();
    let ready_locations = replicas.iter().filter(|count| serves && **count > 0).count();
    let health = json!({
        "readiness": if ready_locations > 0 { "ready" } else { "notReady" },
        "syncFailed": false,
        "readyLocations": ready_locations,
        "totalLocations": replicas.len(),
        "readyReplicas": if serves { total_replicas } else { 0 },
        "totalReplicas": total_replicas,
    });
    set(object, "health", health);
}

/// One deployment for each location of the GVC.
pub(crate) fn deployments(gvc: &Value, address: &Address, workload: &Resource) -> Vec<Value> {
    locations(gvc).into_iter().map(|location| deployment(gvc, address, workload, location)).collect()
}

fn deployment(gvc: &Value, address: &Address, workload: &Resource, location: &str) -> Value {
    let Resource { object, rollout, .. } = workload;
    let replicas = replicas_in(object, location);
    let runs = replicas > 0;
    let latest = rollout.revisions().next();
    let versions: Vec<_> = rollout.revisions().map(|revision| version(address, revision, replicas)).collect();
    let mut status = json!({
        // True while an old version serves, so this alone does not say that a rollout has finished.
        "ready": runs && rollout.serving.is_some(),
        "deploying": runs && rollout.incoming.is_some(),
        "message": latest.map(|revision| message(revision, replicas)).unwrap_or_default(),
        "endpoint": format!("https://{location}.{}", host(gvc, address)),
        "lastProcessedVersion": workload.version(),
        "expectedDeploymentVersion": workload.version(),
        "internal": { "syncFailed": false },
        "versions": versions,
    });
    if object["spec"]["type"] == "cron" {
        let executions = latest.filter(|_| runs).map(|revision| job_execution(address, revision));
        set(&mut status, "jobExecutions", Vec::from_iter(executions));
    }
    json!({
        "kind": "deployment",
        "name": location,
        "lastModified": object["lastModified"],
        "links": [
            { "rel": "self", "href": format!("{address}/deployment/{location}") },
            { "rel": "workload", "href": address.to_string() },
        ],
        "status": status,
    })
}

/// Under `.invalid`, so that nobody who follows an endpoint reaches a real host.
fn host(gvc: &Value, address: &Address) -> String {
    format!("{}-{}.sandbox.invalid", address.name, text(&gvc["alias"]))
}

fn version(address: &Address, revision: &Revision, replicas: u64) -> Value {
    json!({
        "name": format!("{}-{:05}", address.name, revision.workload_version),
        "created": revision.created,
        "workload": revision.workload_version,
        "gvc": revision.gvc_version,
        "ready": replicas > 0 && revision.phase == Phase::Ready,
        "message": message(revision, replicas),
        "containers": containers(revision, replicas),
    })
}

fn job_execution(address: &Address, revision: &Revision) -> Value {
    let status = match revision.phase {
        Phase::Starting => "active",
        Phase::Ready => "successful",
        Phase::Failed => "failed",
    };
    json!({
        "name": format!("{}-job-{:05}", address.name, revision.workload_version),
        "workloadVersion": revision.workload_version,
        "status": status,
        "startTime": revision.created,
        "containers": containers(revision, 1),
    })
}

fn containers(revision: &Revision, replicas: u64) -> Value {
    let status = |container: &Container| {
        let ready = replicas > 0 && revision.phase != Phase::Starting && !container.fails();
        let mut status = json!({
            "name": container.name,
            "image": container.image,
            "ready": ready,
            "message": "",
            "resources": { "replicas": replicas, "replicasReady": if ready { replicas } else { 0 } },
        });
        if replicas > 0 && revision.phase == Phase::Failed && container.fails() {
            let count = revision.restarts.saturating_add(RESTARTS_BEFORE_FAILING);
            set(&mut status, "message", crash_message(container));
            set(&mut status, "restarts", json!({ "count": count, "exitCode": 1, "reason": "CrashLoopBackOff" }));
        } else if replicas > 0 && revision.restarts > 0 && container.crashes() {
            set(&mut status, "restarts", json!({ "count": revision.restarts, "exitCode": 1, "reason": "Error" }));
        }
        status
    };
    revision.containers.iter().map(|container| (container.name.as_str(), status(container))).collect()
}

fn message(revision: &Revision, replicas: u64) -> String {
    match revision.phase {
        _ if replicas == 0 => SUSPENDED.to_owned(),
        Phase::Starting => revision.stall.as_deref().unwrap_or("Waiting for replicas to become ready").to_owned(),
        Phase::Ready => String::new(),
        Phase::Failed => {
            revision.containers.iter().find(|container| container.fails()).map(crash_message).unwrap_or_default()
        }
    }
}

fn crash_message(container: &Container) -> String {
    format!("Container {} exited with code 1 and is restarting (CrashLoopBackOff)", container.name)
}
