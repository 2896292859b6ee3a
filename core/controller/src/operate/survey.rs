//! What a host must know to schedule objects and to find drift, without knowing any kind.

use aileron_model::kind::Scope;
use aileron_model::link::{ResourceId, collection_path};
use serde_json::{Value, json};

use super::claim::Claim;
use super::object::Subject;
use super::record::{fingerprint, is_blind_to};
use super::status::ready_condition;
use crate::platform::Grant;
use aileron_manifest::modes::Management;
use aileron_manifest::order::references;
use aileron_manifest::resource::self_link;
use aileron_reconcile::retention::Leaving;

/// An object in brief.
#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// Whose token it uses: its org, or its ProviderConfig. It is empty if there is none.
    pub org: String,
    /// The link of the resource that it answers for.
    pub link: Option<String>,
    /// Its standing among the objects with that link.
    pub claim: Claim,
    /// It manages a resource that exists.
    pub synced: bool,
    /// Until then, the links of what it refers to.
    pub needs: Vec<String>,
    /// There is nothing to do until its resource is sighted with another fingerprint than this.
    pub settled: Option<String>,
    /// The list in which its resource can be sighted.
    pub collection: Option<String>,
    /// What to register on the status socket to hear of it.
    pub interest: Option<Value>,
    /// Changes when the policies on it do.
    pub policy: Option<String>,
    /// The rules of the policies that had findings on it when it was last reconciled.
    pub violated: Vec<String>,
    /// It is looked at on a timer of its own, and not through its org's lists; 0 is the operator's interval.
    pub interval_ms: Option<u32>,
    /// The brake holds its deletion.
    pub is_held: bool,
    /// It has been released from that.
    pub passes_brake: bool,
    /// It is being deleted. For [`super::needed`].
    pub leaving: Option<Leaving>,
    /// It is a custom resource, which admits the Secrets of its namespace to its org.
    pub admits_secrets: bool,
}

/// One item of a list.
#[derive(Debug, PartialEq)]
pub struct Sighting {
    /// Its link.
    pub link: String,
    /// To compare with [`Summary::settled`]. `None` when the list cannot show all that may have changed.
    pub fingerprint: Option<String>,
    /// For [`super::Situation::seen`].
    pub item: Value,
}

/// Sums up an object.
pub fn survey(subject: &Subject) -> Summary {
    let record = subject.record();
    let Some(id) = subject.place(&record).or_else(|| subject.meant.clone()).filter(|_| !subject.precinct.is_unknown)
    else {
        return Summary::default();
    };
    let resource = subject.resource.as_ref().ok();
    let is_current = resource.is_some_and(|it| it.id == id && record.revision == Some(subject.revision()))
        && subject.status()["observedGeneration"] == subject.generation()
        && ready_condition(subject.status())["status"] == "True"
        && !subject.is_refused()
        && record.modes == subject.compared_under()
        && subject.precinct.grant_for(&id).is_ok()
        && (subject.is_protected() || subject.is_observer())
        && !subject.is_terminating()
        && subject.companion_deleted_at().is_none();
    let (synced, grant) = (record.id.is_some(), subject.precinct.grant_for(&id));
    let is_watched =
        (synced || record.seen.is_some()) && grant.is_ok() && subject.modes.management() != Management::Paused;
    // No list shows that the target of an export was deleted.
    let exports =
        resource.is_some_and(|it| aileron_manifest::tags::get(&it.fields, aileron_manifest::tags::EXPORT).is_some());
    let needs = resource.filter(|_| !synced).map(references).unwrap_or_default();
    let is_deleted = subject.is_terminating() || subject.precinct.is_terminating;
    let stays = subject.is_kept()
        || !subject.is_protected()
        || subject.modes.management() != Management::Full
        || id.kind.stores_data && !subject.modes.deletes_data();
    Summary {
        leaving: (is_deleted && !subject.is_observer()).then(|| Leaving { id: id.clone(), stays }),
        admits_secrets: !subject.is_secret() && !subject.object.is_null(),
        link: Some(id.path()),
        claim: subject.claim(&record),
        synced,
        needs: needs.iter().filter(|needed| **needed != id).map(ResourceId::path).collect(),
        policy: subject.policy.clone(),
        violated: record.violations.chunk_by(|a, b| a.rule == b.rule).map(|same| same[0].rule.clone()).collect(),
        settled: record.seen.filter(|_| is_current),
        collection: (id.kind.scope != Scope::Platform).then(|| collection_path(id.kind, &id.org, None)),
        interest: (is_watched && id.kind.has_deployments)
            .then(|| json!({"org": id.org, "gvc": id.gvc, "workload": id.name})),
        interval_ms: subject.modes.interval_ms.or(exports.then_some(0)),
        is_held: ready_condition(subject.status())["reason"] == super::finalize::HELD,
        passes_brake: subject.modes.passes_brake(),
        org: grant.map(|grant| grant.map_or(id.org.clone(), Grant::account)).unwrap_or_default(),
    }
}

/// The resources among the items of a list.
pub fn sightings(items: Vec<Value>, socket_up: bool) -> Vec<Sighting> {
    let sight = |item: Value| {
        let live = item.as_object()?;
        let id = self_link(live)?;
        let is_blind = id.kind.has_deployments && is_blind_to(live, socket_up);
        Some(Sighting { link: id.path(), fingerprint: (!is_blind).then(|| fingerprint(live)), item })
    };
    items.into_iter().filter_map(sight).collect()
}
