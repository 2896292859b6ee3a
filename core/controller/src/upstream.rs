//! What the upstream `cpln-operator` stores, so that its objects, and the health checks written for it, keep working.

use aileron_manifest::json::text;
use aileron_manifest::tags;
use aileron_manifest::translate::API_VERSION;
use aileron_model::kind::Kind;
use serde_json::{Value, json};

use crate::finalizer::FINALIZER;
use crate::meta::ObjectMeta;
use crate::status::{Report, State};

/// On a Secret's status object, for its Argo CD health check.
const HEALTH_STATUS: &str = "cpln.io/sync-health-status";
const HEALTH_MESSAGE: &str = "cpln.io/sync-health-message";
/// The key of its fields in a status, and their description in a CRD.
pub(crate) const STATUS_KEY: &str = "operator";
pub(crate) const STATUS_DESCRIPTION: &str = "The same news in the upstream operator's fields.";

/// Whether it synced the object, and Aileron has not since.
pub(crate) fn has_synced(status: &Value) -> bool {
    status["aileron"].is_null() && status[STATUS_KEY]["lastSyncedGeneration"].is_number()
}

pub(crate) fn retries(status: &Value) -> u64 {
    status[STATUS_KEY]["syncRetries"].as_u64().unwrap_or_default()
}

/// A Secret has no generation, so its resource version stands in.
pub(crate) fn secret_generation(secret: &Value) -> Option<u64> {
    ObjectMeta::of(secret).resource_version?.parse().ok()
}

pub(crate) fn has_processed(status: &Value, secret: &Value) -> bool {
    status[STATUS_KEY]["lastProcessedGeneration"].as_u64() >= secret_generation(secret)
}

/// It leaves an agent's token in the status.
pub(crate) fn returned_once(object: &Value) -> Option<&Value> {
    object.pointer(Kind::named(text(&object["kind"]))?.returned_once?)
}

pub(crate) fn child_status_fields(message: &str) -> Value {
    json!({"downstreamOnly": true, "healthStatusMessage": message})
}

pub(crate) fn status_fields(last: &Value, report: &Report, generation: u64, now: &str, most_retries: u64) -> Value {
    let mut fields = json!({"downstreamOnly": false, "lastProcessedGeneration": generation});
    let last_synced = if report.synced { Some(generation) } else { last["lastSyncedGeneration"].as_u64() };
    if let Some(generation) = last_synced {
        fields["lastSyncedGeneration"] = generation.into();
    }
    if report.is_trouble() && !report.synced {
        fields["validationError"] = report.message.as_str().into();
    } else if !report.is_settled() {
        fields["healthStatusMessage"] = report.message.as_str().into();
    }
    if matches!(report.state, State::Failed { .. }) {
        let earlier = last["syncRetries"].as_u64().filter(|_| last["lastProcessedGeneration"] == generation);
        fields["syncRetries"] = earlier.map_or(0, |retries| retries.saturating_add(1).min(most_retries)).into();
        let is_repeat = earlier.is_some() && fields["syncRetries"] == last["syncRetries"];
        fields["lastSyncTime"] = last["lastSyncTime"].as_str().filter(|_| is_repeat).unwrap_or(now).into();
    }
    fields
}

/// The object that holds a Secret's status, unless `current` is that already.
pub(crate) fn secret_status(secret: &Value, current: &Value, report: &Report) -> Option<Value> {
    let (meta, current_meta) = (ObjectMeta::of(secret), ObjectMeta::of(current));
    let (health, message) = if report.is_trouble() { ("Degraded", &*report.message) } else { ("Healthy", "") };
    let org = text(&meta.annotations[tags::ORG]);
    let is_current = current_meta.annotations[HEALTH_STATUS] == health
        && text(&current_meta.annotations[HEALTH_MESSAGE]) == message.trim()
        && current["org"] == org
        && current_meta.has_finalizer(FINALIZER);
    let metadata = json!({
        "name": meta.name,
        "namespace": meta.namespace,
        "ownerReferences": [{"apiVersion": "v1", "kind": "Secret", "name": meta.name, "uid": meta.uid}],
        "finalizers": [FINALIZER],
        "annotations": {HEALTH_STATUS: health, HEALTH_MESSAGE: message},
    });
    (!is_current).then(|| json!({"apiVersion": API_VERSION, "kind": "secret", "metadata": metadata, "org": org}))
}
