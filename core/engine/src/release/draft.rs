//! The next revision: what it holds, and what it leaves behind.

use std::collections::HashSet;
use std::time::{Duration, UNIX_EPOCH};

use aileron_model::Object;
use aileron_model::link::ResourceId;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::record::{DEPLOYED, OWN_VERSION, Revision, SCHEMA_VERSION};
use super::{Batches, Halt, Ledger, ReleaseError, stamp};
use crate::json::text;
use crate::problem::Origin;
use crate::prune::{self, Leftover};
use crate::reconcile::Reply;
use crate::resource::{Resource, object_at};
use crate::tags::{self, Owner};

/// What the user asks for.
#[derive(Debug)]
pub struct Proposal {
    /// What is to happen.
    pub intent: Intent,
    /// What the release is to hold.
    pub resources: Vec<Resource>,
    /// Kinds that store data may be pruned.
    pub include_data: bool,
    /// For its history.
    pub description: Option<String>,
    /// Milliseconds since 1970.
    pub now: u64,
}

/// What is to happen to a release.
#[derive(Debug)]
pub enum Intent {
    /// An install or an upgrade.
    Deploy(Box<Charted>),
    /// To this revision, or the one before.
    Rollback(Option<u32>),
    /// All goes.
    Uninstall,
}

/// A rendered chart, for the record.
#[derive(Debug, Default)]
pub struct Charted {
    /// `Chart.yaml`, as JSON.
    pub metadata: String,
    /// The chart's values, as JSON.
    pub defaults: String,
    /// The user's, as JSON.
    pub values: String,
    /// The text of each of the user's files.
    pub value_files: Vec<String>,
    /// The rendered text.
    pub manifest: String,
    /// `NOTES.txt`.
    pub notes: String,
    /// What the chart was told.
    pub gvc: Option<String>,
    /// What its random values were drawn from.
    pub seed: Vec<u8>,
}

/// A revision that is not yet recorded, with all that goes into carrying it out.
#[derive(Debug)]
pub struct Draft {
    /// With their tags.
    pub resources: Vec<Resource>,
    /// What earlier revisions held and this one does not.
    pub leftovers: Vec<Leftover>,
    /// Who applies and prunes them.
    pub owner: Owner,
    /// It would record nothing new, so it is only needed if a resource differs.
    pub is_redundant: bool,
    /// The last revision was never finished.
    pub follows_pending: bool,
    /// For [`Entry::record`].
    pub entry: Entry,
}

/// What is to be written in a ledger. It holds secret values.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub(super) ledger: Ledger,
    pub(super) revision: Revision,
    /// Such as `Upgrade`.
    pub(super) verb: String,
    pub(super) is_uninstall: bool,
}

impl Draft {
    /// The replies are to requests for the secrets that its workloads read.
    pub fn new(ledger: Ledger, proposal: Proposal, replies: &[Reply]) -> Result<Draft, Halt> {
        let Proposal { intent, mut resources, include_data, description, now } = proposal;
        if let Some(stray) = resources.iter().find(|resource| resource.id.org != ledger.org) {
            return Err(ReleaseError::OtherOrg(stray.id.to_string()).into());
        }
        let (verb, mut revision) = next_revision(&ledger, &intent, now)?;
        description.into_iter().for_each(|description| revision.note("description", description));
        stamp::stamp(&mut Batches(replies), &mut resources)?;
        for own in resources.iter_mut().filter_map(|resource| object_at(&mut resource.fields, "tags")) {
            // A manifest that carries the mark must not pass for the owner of another release's resource.
            own.shift_remove(tags::HELM_RELEASE);
            for (key, value) in
                revision.body["labels"].as_object().into_iter().flatten().filter(|(_, it)| !it.is_null())
            {
                own.entry(key).or_insert(value.clone());
            }
        }
        let record = revision.secret_name();
        let is_uninstall = matches!(intent, Intent::Uninstall);
        // An uninstall writes the last revision again, which must go on listing what a rerun has to delete.
        if !is_uninstall {
            revision.note("resources", resources.iter().map(|resource| listed(resource, &record)).collect::<Value>());
        }
        let last = ledger.revisions.last();
        let is_alone = ledger.revisions.iter().filter(|it| it.status() == DEPLOYED).count() == 1;
        let is_same = last.is_some_and(|last| last.status() == DEPLOYED && says_the_same(last, &revision));
        Ok(Draft {
            leftovers: leftovers(&ledger, &resources, is_uninstall, include_data),
            resources,
            owner: Owner::Helm { release: ledger.name.clone(), record },
            is_redundant: matches!(intent, Intent::Deploy(_)) && is_alone && is_same,
            follows_pending: last.is_some_and(Revision::is_pending),
            entry: Entry { ledger, revision, verb: verb.to_owned(), is_uninstall },
        })
    }
}

pub(super) fn timestamp(now: u64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(now.min(u64::from(u32::MAX) * 1000)))
        .to_string()
}

fn next_revision(ledger: &Ledger, intent: &Intent, now: u64) -> Result<(&'static str, Revision), ReleaseError> {
    let (last, now) = (ledger.revisions.last(), timestamp(now));
    let (verb, body) = match intent {
        Intent::Deploy(charted) => {
            (if ledger.deployed().is_some() { "Upgrade" } else { "Install" }, body_of(ledger, charted))
        }
        Intent::Rollback(number) => ("Rollback", ledger.rollback_target(*number)?.body.clone()),
        Intent::Uninstall => return Ok(("Uninstall", ledger.last()?.clone())),
    };
    let mut revision = Revision { tags: last.map(|last| last.tags.clone()).unwrap_or_default(), body };
    let recorded = last.map(Revision::chart_name).unwrap_or_default();
    if matches!(intent, Intent::Deploy(_)) && ![revision.chart_name(), ""].contains(&recorded) {
        let (name, recorded, given) = (ledger.name.clone(), recorded.to_owned(), revision.chart_name().to_owned());
        return Err(ReleaseError::OtherChart { name, recorded, given });
    }
    let restored = matches!(intent, Intent::Rollback(_)).then(|| format!("Rollback to {}", revision.number()));
    revision.body["version"] = last.map_or(1, |last| last.number().saturating_add(1)).into();
    revision.body["schemaVersion"] = SCHEMA_VERSION.into();
    revision.set_swept(false);
    revision.note("firstDeployed", last.map_or(now.as_str(), |last| text(&last.body["info"]["firstDeployed"])));
    revision.note("lastDeployed", now);
    revision.note("description", restored.unwrap_or_default());
    revision.note("status", format!("pending-{}", verb.to_lowercase()));
    Ok((verb, revision))
}

fn body_of(ledger: &Ledger, charted: &Charted) -> Value {
    let parse = |json: &str| serde_json::from_str::<Object>(json).unwrap_or_default();
    let notes = Some(charted.notes.trim()).filter(|notes| !notes.is_empty()).map(|notes| format!("NOTES:\n{notes}"));
    json!({
        "name": ledger.name,
        "info": {"notes": notes.unwrap_or_default()},
        "chart": {"metadata": parse(&charted.metadata), "values": parse(&charted.defaults)},
        "config": parse(&charted.values),
        "manifest": charted.manifest,
        "gvc": charted.gvc.as_deref().unwrap_or_default(),
        "labels": ledger.revisions.last().and_then(|last| last.body["labels"].as_object()).cloned().unwrap_or_default(),
        "valuesFiles": charted.value_files,
        // The values are text here, because `cpln` would write a float back as an int.
        "aileron": {"version": OWN_VERSION, "seed": BASE64_STANDARD.encode(&charted.seed), "values": charted.values},
    })
}

fn listed(resource: &Resource, record: &str) -> Value {
    let (mut template, is_kept) = (resource.manifest(), tags::is_kept(&resource.fields) == Ok(true));
    if let Some(own) = object_at(&mut template, "tags") {
        own.insert(tags::HELM_RELEASE.to_owned(), record.into());
        // It is the only `keep` that `cpln helm` knows.
        own.extend(is_kept.then(|| (tags::HELM_RESOURCE_POLICY.to_owned(), "keep".into())));
    }
    json!({"kind": resource.id.kind.name, "link": resource.id.path(), "template": template})
}

fn says_the_same(a: &Revision, b: &Revision) -> bool {
    let links = |revision: &Revision| revision.resources().iter().map(|it| it["link"].clone()).collect::<Vec<_>>();
    let same_at = |pointer| a.body.pointer(pointer) == b.body.pointer(pointer);
    ["/manifest", "/chart/metadata/version", "/aileron"].into_iter().all(same_at) && links(a) == links(b)
}

fn leftovers(ledger: &Ledger, members: &[Resource], is_uninstall: bool, include_data: bool) -> Vec<Leftover> {
    let (mut seen, users): (HashSet<_>, _) = (members.iter().map(|it| it.id.clone()).collect(), prune::users(members));
    let revisions = ledger.revisions.iter().rev().filter(|revision| is_uninstall || !revision.is_swept());
    let leftover = |listed: &Value| {
        let id = ResourceId::from_long_link(text(&listed["link"]))
            .filter(|id| id.org == ledger.org && seen.insert(id.clone()))?;
        let mut fields = listed["template"].as_object()?.clone();
        fields.retain(|key, _| !["kind", "name", "gvc"].contains(&key.as_str()));
        // Data that is kept is held too, so that the record of its passwords stays with it.
        let is_kept = tags::is_kept(&fields) == Ok(true);
        let held = prune::hold(&id, &users, include_data).filter(|_| !is_kept || id.kind.stores_data);
        let held = held.map(|reason| if is_kept { "its resource policy is `keep`".to_owned() } else { reason });
        Some(Leftover { held, resource: Resource { id, fields, kubernetes: None, origin: Origin::default() } })
    };
    revisions.flat_map(Revision::resources).filter_map(leftover).collect()
}
