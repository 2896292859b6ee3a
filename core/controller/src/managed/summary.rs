//! What a host must know to schedule objects and to find drift, without knowing any kind.

use aileron_manifest::modes::Management;
use aileron_manifest::order::references;
use aileron_manifest::resource::self_link;
use aileron_manifest::tags;
use aileron_model::kind::Scope;
use aileron_model::link::{ResourceId, collection_path};
use aileron_protocol::HostError;
use aileron_protocol::operator::{ListedResource, Summary, Violation, WatchedObject};
use aileron_reconcile::retention::Leaving;
use serde_json::{Value, json};

use super::claim::Claim;
use super::finalize::HELD;
use super::object::ManagedObject;
use super::record::{Record, fingerprint};
use super::rotation::secret_links;
use crate::status::{UNCHECKED, ready_condition};
use crate::tenancy::grants::Grant;
use crate::validation::DENIED;

/// Sums up an object.
pub fn summarize(watched: WatchedObject) -> Result<Summary, HostError> {
    let (managed, _) = ManagedObject::read(watched)?;
    let record = managed.record();
    let Some(id) = managed.target(&record).filter(|_| !managed.namespace_config.is_unknown) else {
        return Ok(Summary { claim: json!(Claim::default()).to_string(), ..Summary::default() });
    };
    let (resource, grant) = (managed.resource.as_ref().ok(), managed.namespace_config.grant_for(&id));
    let (was_ready, reason) = (managed.was_ready(), &ready_condition(managed.status())["reason"]);
    let is_current = resource.is_some_and(|resource| resource.id == id)
        && managed.is_compared(&record)
        && managed.status()["observedGeneration"] == managed.generation()
        && (was_ready && !managed.is_refused() || reason == DENIED)
        && record.home == managed.home(&record)
        && grant.is_ok()
        && (managed.is_protected() || managed.is_observer())
        && !managed.is_terminating()
        && managed.secret_status_deleted_at().is_none();
    let synced = record.id.is_some();
    let is_watched =
        (synced || record.seen.is_some()) && grant.is_ok() && managed.modes.management() != Management::Paused;
    // No list shows that the target of an export was deleted.
    let exports = resource.is_some_and(|resource| tags::get(&resource.fields, tags::EXPORT).is_some());
    let needs = resource.filter(|_| !synced).map(references).unwrap_or_default();
    let is_deleted = managed.is_terminating() || managed.namespace_config.is_terminating;
    let stays = managed.is_kept()
        || !managed.is_protected()
        || managed.modes.management() != Management::Full
        || id.kind.stores_data && !managed.modes.deletes_data();
    let is_writable =
        synced && grant.is_ok() && managed.modes.management() == Management::Full && !managed.is_refused();
    Ok(Summary {
        leaving: (is_deleted && !managed.is_observer()).then(|| json!(Leaving { id: id.clone(), stays }).to_string()),
        admits_secrets: !managed.is_secret() && !managed.object.is_null(),
        rotation: record.rotation.unwrap_or_default(),
        is_rotating: id.kind.has_secret_data && is_writable && was_ready && record.revision != Some(managed.revision()),
        reads: resource.filter(|_| is_writable).map(secret_links).unwrap_or_default(),
        rotations: record.rotations(),
        link: Some(id.path()),
        claim: json!(managed.claim(&record)).to_string(),
        synced,
        needs: needs.iter().filter(|needed| **needed != id).map(ResourceId::path).collect(),
        policy: managed.policy.clone().filter(|_| !managed.is_terminating()),
        violations: violations(&record),
        is_unchecked: reason == UNCHECKED,
        settled: record.seen.filter(|_| is_current),
        collection: (id.kind.scope != Scope::Platform).then(|| collection_path(id.kind, &id.org, None)),
        interest: (is_watched && id.kind.has_deployments)
            .then(|| json!({"org": id.org, "gvc": id.gvc, "workload": id.name}).to_string()),
        interval_ms: managed.modes.interval_ms.or(exports.then_some(0)),
        is_held: reason == HELD,
        org: grant.map(|grant| grant.map_or(id.org.clone(), Grant::account)).unwrap_or_default(),
    })
}

/// One for each policy and action.
fn violations(record: &Record) -> Vec<Violation> {
    let mut all = Vec::new();
    for found in &record.violations {
        let action =
            if found.exception.is_some() { "excepted".to_owned() } else { tags::as_text(&json!(found.action)) };
        let violation = Violation { rule: found.rule.clone(), action, exception: found.exception };
        if !all.contains(&violation) {
            all.push(violation);
        }
    }
    all
}

/// The resources among the items of a list.
pub fn fingerprints(page: &str) -> Vec<ListedResource> {
    let items: Vec<Value> = serde_json::from_str(page).unwrap_or_default();
    let listed = |item: Value| {
        let live = item.as_object()?;
        let id = self_link(live)?;
        let lacks_health = id.kind.has_deployments && !live.contains_key("health");
        Some(ListedResource { link: id.path(), fingerprint: fingerprint(live), lacks_health, item: item.to_string() })
    };
    items.into_iter().filter_map(listed).collect()
}
