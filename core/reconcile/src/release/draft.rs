//! The next revision: what it holds, and what it leaves behind.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::{Duration, UNIX_EPOCH};

use aileron_manifest::json::{list, text};
use aileron_manifest::owner::Owner;
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::revision::{APPLIED, DEPLOYED, OWN_VERSION, Revision, SCHEMA_VERSION, SUPERSEDED};
use super::{ReleaseError, ReleaseHistory, Result};
use crate::api::Api;
use crate::generated::recorded::Place;
use crate::secret_digests;

/// What stands for the chart of a release that has none, or several.
const NO_CHART: &str = "manifests";

/// What the user asks for.
#[derive(Debug)]
pub struct Proposal {
    /// What is to happen.
    pub intent: Intent,
    /// What the release is to hold.
    pub resources: Vec<Resource>,
    /// Otherwise, what it held before stays in it too.
    pub prunes: bool,
    /// For its history.
    pub description: Option<String>,
    /// Milliseconds since 1970.
    pub now: u64,
}

/// What is to happen to a release.
#[derive(Debug)]
pub enum Intent {
    /// An install, an upgrade or an apply.
    Deploy(Box<ChartRecord>),
    /// To this revision, or the one before, with its generated values as they now are.
    Rollback(Option<u32>, Vec<Place>),
    /// Some of its resources have been deleted by name.
    Removal,
    /// All goes.
    Uninstall,
}

/// A rendered chart, for the record. The default stands for plain manifests.
#[derive(Debug, Default)]
pub struct ChartRecord {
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
    /// Where they went.
    pub generated: Vec<Place>,
    /// The command is `apply`.
    pub is_applied: bool,
    /// What was decrypted or taken from a variable, and so is secret wherever it stands.
    pub sensitive: Vec<String>,
    /// If the release is an environment.
    pub environment: Option<Value>,
    /// `KIND/NAME` of what its charts have under a hook that Helm does not know.
    pub left_out: BTreeSet<String>,
}

/// A revision that is not yet recorded, with all that goes into carrying it out. It holds secret values.
#[derive(Debug)]
pub struct Draft {
    /// With their tags.
    pub resources: Vec<Resource>,
    /// What earlier revisions held and this one does not.
    pub prune_candidates: Vec<Resource>,
    /// Who applies and prunes them.
    pub owner: Owner,
    /// By link, the server's id of each workload that the release has held. One that it adopted has no tag.
    pub recorded_ids: HashMap<String, String>,
    /// It would record nothing new, so it is only needed if a resource differs.
    pub is_redundant: bool,
    pub(super) history: ReleaseHistory,
    pub(super) revision: Revision,
    /// Such as `Upgrade`.
    pub(super) verb: &'static str,
}

impl Draft {
    /// It reveals the secrets that its workloads read.
    pub async fn new(api: Api<'_>, history: &ReleaseHistory, proposal: Proposal) -> Result<Draft> {
        let (intent, mut resources) = (&proposal.intent, proposal.resources);
        let (verb, mut revision) = next_revision(history, intent, proposal.now)?;
        if let Some(description) = &proposal.description {
            revision.note("description", description.as_str());
        }
        // A release of `apply` has always been free to span orgs, and adding a digest would restart its workloads.
        if !revision.is_applied() {
            if let Some(stray) = resources.iter().find(|resource| resource.id.org != history.org) {
                return Err(ReleaseError::OtherOrg(stray.id.to_string()));
            }
            secret_digests::stamp(api, &mut resources).await?;
        }
        let labels = revision.body["labels"].as_object().cloned().unwrap_or_default();
        for own in resources.iter_mut().filter_map(|resource| object_at(&mut resource.fields, "tags")) {
            // A manifest that carries the mark must not pass for the owner of another release's resource.
            own.shift_remove(tags::HELM_RELEASE);
            for (key, value) in labels.iter().filter(|(_, value)| !value.is_null()) {
                own.entry(key).or_insert(value.clone());
            }
        }
        let (record, is_uninstall) = (revision.secret_name(), matches!(intent, Intent::Uninstall));
        let mut earlier = listed_besides(history, &resources, is_uninstall);
        // What the release once had, and now only shares, is not its to delete.
        let shared = list(&revision.body["aileron"]["environment"]["shared"]).to_vec();
        earlier.retain(|listed| !shared.contains(&listed["link"]));
        // An uninstall writes the last revision again, which must go on listing what a rerun has to delete.
        if !is_uninstall {
            let mut all: Vec<Value> = resources.iter().map(|resource| listed(resource, &record)).collect();
            if !proposal.prunes {
                for entry in &earlier {
                    // A run that died recorded no ids. The key marks what is carried, and the end of this run fills it.
                    let mut carried = (*entry).clone();
                    carried["id"] = entry["id"].clone();
                    all.push(carried);
                }
                carry_generated(history, &earlier, &mut revision);
            }
            revision.note("resources", all);
        }
        let last = history.revisions.last();
        let is_alone = history.revisions.iter().filter(|revision| revision.status() == DEPLOYED).count() == 1;
        let is_same = last.is_some_and(|last| last.status() == DEPLOYED && has_same_content(last, &revision));
        let workloads =
            history.revisions.iter().flat_map(Revision::resources).filter(|entry| entry["kind"] == "workload");
        let link_and_id = |entry: &Value| Some((text(&entry["link"]).to_owned(), entry["id"].as_str()?.to_owned()));
        Ok(Draft {
            prune_candidates: earlier.into_iter().filter_map(resource_in).collect(),
            resources,
            owner: Owner::Release { name: history.name.clone(), record: Some(record) },
            recorded_ids: workloads.filter_map(link_and_id).collect(),
            is_redundant: matches!(intent, Intent::Deploy(_)) && is_alone && is_same,
            history: history.clone(),
            revision,
            verb,
        })
    }

    /// Adds what is secret in the revisions that may be live, and in what is to go.
    pub fn add_earlier_secrets(&self, secrets: &mut Secrets) {
        self.history.add_secrets(secrets);
        for text in self.revision.sensitive() {
            secrets.add_text(text);
        }
        for resource in &self.prune_candidates {
            secrets.add(&resource.id, &resource.fields);
        }
    }

    /// Whether the environment only refers to this resource.
    pub fn shares(&self, id: &ResourceId) -> bool {
        list(&self.revision.body["aileron"]["environment"]["shared"]).contains(&id.path().into())
    }

    /// See [`ChartRecord::left_out`]. A rollback has those of the revision that it restores.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        list(&self.revision.body["aileron"]["leftOut"]).iter().map(text).filter(|_| !self.is_uninstall())
    }

    /// Whether the release has any revision.
    pub fn has_history(&self) -> bool {
        !self.history.revisions.is_empty()
    }

    /// Whether all is to go.
    pub fn is_uninstall(&self) -> bool {
        self.verb == "Uninstall"
    }

    /// Whether `apply` made it, or made any revision before it. Such a release may have been used for several GVCs.
    pub fn was_ever_applied(&self) -> bool {
        self.is_applied() || self.history.revisions.iter().any(Revision::is_applied)
    }

    /// Whether `apply` made it.
    pub fn is_applied(&self) -> bool {
        self.revision.is_applied()
    }

    /// The links of the resources whose `keep` the release has set itself, and so may lift. `None` if it has no
    /// history to tell.
    pub fn own_keeps(&self) -> Option<HashSet<String>> {
        let mut links = HashSet::new();
        for revision in &self.history.revisions {
            for listed in revision.resources() {
                let link = text(&listed["link"]);
                if listed["template"].as_object().is_some_and(|template| tags::is_kept(template) == Ok(true)) {
                    links.insert(link.to_owned());
                } else if [DEPLOYED, SUPERSEDED].contains(&revision.status()) {
                    // It has been lifted, so one that is live now is someone else's.
                    links.remove(link);
                }
            }
        }
        self.has_history().then_some(links)
    }
}

/// Milliseconds since 1970, as a record has them.
pub fn timestamp(now: u64) -> String {
    let since_epoch = Duration::from_millis(now.min(u64::from(u32::MAX) * 1000));
    humantime::format_rfc3339_millis(UNIX_EPOCH + since_epoch).to_string()
}

fn next_revision(history: &ReleaseHistory, intent: &Intent, now: u64) -> Result<(&'static str, Revision)> {
    let (last, now) = (history.revisions.last(), timestamp(now));
    let (verb, body) = match intent {
        Intent::Deploy(chart_record) => {
            history.refuse_while_uninstalling()?;
            (if history.deployed().is_some() { "Upgrade" } else { "Install" }, body_of(history, chart_record))
        }
        Intent::Rollback(number, generated) => {
            let mut body = history.rollback_target(*number)?.body.clone();
            if let Some(own) = body.get_mut("aileron").and_then(Value::as_object_mut) {
                own.insert("generated".to_owned(), json!(generated));
            }
            let shared = history.environment().map_or(&[][..], |live| list(&live["shared"]));
            if let Some(Value::Array(own)) = body.pointer_mut("/aileron/environment/shared") {
                own.retain(|link| !shared.contains(link));
                own.extend_from_slice(shared);
                own.sort_by_key(Value::to_string);
            }
            ("Rollback", body)
        }
        Intent::Removal => ("Deletion", history.deployed().map_or_else(|| history.last(), Ok)?.body.clone()),
        Intent::Uninstall => return Ok(("Uninstall", history.last()?.clone())),
    };
    let mut revision = Revision { tags: last.map(|last| last.tags.clone()).unwrap_or_default(), body };
    let recorded = last.map(Revision::chart_name).unwrap_or_default();
    let is_free_to_change = revision.is_applied() && last.is_none_or(Revision::is_applied);
    if matches!(intent, Intent::Deploy(_)) && !is_free_to_change && ![revision.chart_name(), ""].contains(&recorded) {
        let (name, recorded, given) = (history.name.clone(), recorded.to_owned(), revision.chart_name().to_owned());
        return Err(ReleaseError::OtherChart { name, recorded, given });
    }
    let restored = matches!(intent, Intent::Rollback(..)).then(|| format!("Rollback to {}", revision.number()));
    revision.body["version"] = last.map_or(1, |last| last.number().saturating_add(1)).into();
    revision.body["schemaVersion"] = SCHEMA_VERSION.into();
    revision.set_swept(false);
    revision.note("firstDeployed", last.map_or(now.as_str(), |last| text(&last.body["info"]["firstDeployed"])));
    revision.note("lastDeployed", now);
    revision.note("description", restored.unwrap_or_default());
    let pending = if matches!(intent, Intent::Removal) { "upgrade".to_owned() } else { verb.to_lowercase() };
    revision.note("status", format!("pending-{pending}"));
    Ok((verb, revision))
}

fn body_of(history: &ReleaseHistory, chart_record: &ChartRecord) -> Value {
    let parse = |json: &str| serde_json::from_str::<Object>(json).unwrap_or_default();
    let notes = chart_record.notes.trim();
    let mut metadata = parse(&chart_record.metadata);
    if metadata.is_empty() {
        metadata.extend([("name".to_owned(), NO_CHART.into()), ("version".to_owned(), "".into())]);
    }
    // A chart's release stays one, whichever command upgrades it.
    let is_applied = chart_record.is_applied && history.revisions.last().is_none_or(Revision::is_applied);
    if is_applied && let Some(annotations) = object_at(&mut metadata, "annotations") {
        annotations.insert(APPLIED.to_owned(), "v1".into());
    }
    let mut body = json!({
        "name": history.name,
        "info": {"notes": if notes.is_empty() { String::new() } else { format!("NOTES:\n{notes}") }},
        "chart": {"metadata": metadata, "values": parse(&chart_record.defaults)},
        "config": parse(&chart_record.values),
        "manifest": chart_record.manifest,
        "gvc": chart_record.gvc.as_deref().unwrap_or_default(),
        "labels": history.revisions.last().and_then(|last| last.body["labels"].as_object()).cloned().unwrap_or_default(),
        "valuesFiles": chart_record.value_files,
        // The values are text here, because `cpln` would write a float back as an int.
        "aileron": {"version": OWN_VERSION, "seed": BASE64_STANDARD.encode(&chart_record.seed), "values": chart_record.values, "generated": chart_record.generated},
    });
    // An upgrade may reuse values that it has not decrypted itself.
    let reused = history.deployed().into_iter().flat_map(Revision::sensitive);
    let reused = reused.filter(|text| chart_record.values.contains(Value::from(*text).to_string().trim_matches('"')));
    let sensitive: BTreeSet<&str> = chart_record.sensitive.iter().map(String::as_str).chain(reused).collect();
    if !sensitive.is_empty() {
        body["aileron"]["sensitive"] = json!(sensitive);
    }
    if !chart_record.left_out.is_empty() {
        body["aileron"]["leftOut"] = json!(chart_record.left_out);
    }
    if let Some(environment) = &chart_record.environment {
        body["aileron"]["environment"] = environment.clone();
    }
    body
}

fn listed(resource: &Resource, record: &str) -> Value {
    let (mut template, is_kept) = (resource.manifest(), tags::is_kept(&resource.fields) == Ok(true));
    if let Some(own) = object_at(&mut template, "tags") {
        own.insert(tags::HELM_RELEASE.to_owned(), record.into());
        // It is the only `keep` that `cpln helm` knows.
        if is_kept {
            own.insert(tags::HELM_RESOURCE_POLICY.to_owned(), "keep".into());
        }
    }
    json!({"kind": resource.id.kind.name, "link": resource.id.path(), "template": template})
}

pub(super) fn has_same_content(a: &Revision, b: &Revision) -> bool {
    fn templates(revision: &Revision) -> BTreeMap<&str, Value> {
        let without_record = |listed: &Value| {
            let mut template = listed["template"].clone();
            if let Some(own) = template.get_mut("tags").and_then(Value::as_object_mut) {
                own.shift_remove(tags::HELM_RELEASE);
            }
            template
        };
        revision.resources().iter().map(|entry| (text(&entry["link"]), without_record(entry))).collect()
    }
    let same_at = |pointer| a.body.pointer(pointer) == b.body.pointer(pointer);
    ["/manifest", "/chart/metadata/version", "/aileron/seed", "/aileron/values", "/aileron/environment"]
        .into_iter()
        .all(same_at)
        && a.is_applied() == b.is_applied()
        && templates(a) == templates(b)
}

/// What earlier revisions list and `members` lack, each as the latest of them has it.
fn listed_besides<'a>(history: &'a ReleaseHistory, members: &[Resource], is_uninstall: bool) -> Vec<&'a Value> {
    let mut seen: HashSet<String> = members.iter().map(|member| member.id.path()).collect();
    let revisions = history.revisions.iter().rev().filter(|revision| is_uninstall || !revision.is_swept());
    revisions.flat_map(Revision::resources).filter(|entry| seen.insert(text(&entry["link"]).to_owned())).collect()
}

/// A rollback to this revision must keep the live passwords of the resources that it only carries along, too.
fn carry_generated(history: &ReleaseHistory, carried: &[&Value], revision: &mut Revision) {
    let Some(places) = revision.body.pointer_mut("/aileron/generated").and_then(Value::as_array_mut) else { return };
    for link in carried.iter().map(|listed| &listed["link"]) {
        let source = history
            .revisions
            .iter()
            .rfind(|revision| revision.resources().iter().any(|listed| listed["link"] == *link));
        let earlier = source.map_or(&[][..], |source| list(&source.body["aileron"]["generated"]));
        places.retain(|place| place["link"] != *link);
        places.extend(earlier.iter().filter(|place| place["link"] == *link).cloned());
    }
}

pub(super) fn resource_in(listed: &Value) -> Option<Resource> {
    let mut fields = listed["template"].as_object()?.clone();
    fields.retain(|key, _| !["kind", "name", "gvc"].contains(&key.as_str()));
    Some(Resource::new(ResourceId::from_long_link(text(&listed["link"]))?, fields))
}
