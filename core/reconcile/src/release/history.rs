//! A release's revisions, read from its org.

use std::collections::{BTreeMap, HashSet};

use aileron_manifest::json::{self, text};
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{release_names, tags};
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::api::Request;
use aileron_protocol::chart::EarlierValues;
use aileron_protocol::{Setting, Source, report};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{has_same_content, resource_in};
use super::revision::{DEPLOYED, Revision, SUPERSEDED, UNINSTALLED, UNINSTALLING, secret_id};
use super::{ReleaseError, Result};
use crate::api::{Answer, Api};
use crate::generated::recorded::{self, Place};

const READING: &str = "read the release's records";

/// All that is recorded of one release. It holds secret values.
#[derive(Clone, Debug)]
pub struct ReleaseHistory {
    pub(super) org: String,
    pub(super) name: String,
    /// Oldest first.
    pub(super) revisions: Vec<Revision>,
}

/// What the next rendering of a release starts from.
#[derive(Debug, Default)]
pub struct RenderBase {
    /// Where it is installed.
    pub gvc: Option<String>,
    /// The values that it was last given.
    pub earlier: EarlierValues,
    /// If `earlier` is only what `cpln helm` recorded: the version of the chart, and the text that it rendered to.
    pub rendered_by_cpln: Option<(String, String)>,
}

/// The last revision of every release in an org.
pub async fn list(api: Api<'_>, org: &str) -> Result<Vec<report::Revision>> {
    Ok(last_of_each(api, org).await?.iter().map(row_of).collect())
}

/// The same for the releases that are environments, each with what it records of that.
pub async fn list_environments(api: Api<'_>, org: &str) -> Result<Vec<(report::Revision, Value)>> {
    let all = last_of_each(api, org).await?;
    Ok(all.iter().filter_map(|last| Some((row_of(last), last.environment()?.clone()))).collect())
}

async fn last_of_each(api: Api<'_>, org: &str) -> Result<Vec<Revision>> {
    let last: BTreeMap<String, String> =
        find(api, org, None).await?.into_iter().map(|((name, _), secret)| (name, secret)).collect();
    reveal(api, org, last.into_values()).await?.iter().map(read).collect()
}

/// The secrets' names, by release and revision. The names decide, so nothing rests on the server honouring the query.
async fn find(api: Api<'_>, org: &str, release: Option<&str>) -> Result<BTreeMap<(String, u32), String>> {
    let secrets = secret_id(org, String::new()).filter(|_| !org.is_empty()).ok_or(ReleaseError::NoOrg)?;
    let mut terms = vec![json!({"op": "~", "property": "name", "value": release_names::PREFIX})];
    terms.extend(release.map(|name| json!({"op": "=", "tag": "name", "value": name})));
    let collection = secrets.collection_path();
    let identify = |item: &Value| {
        let (name, secret) = (release.unwrap_or(text(&item["tags"]["name"])), text(&item["name"]));
        Some(((name.to_owned(), release_names::number_in(name, secret)?), secret.to_owned()))
    };
    // With no record, a release starts afresh. One empty reply is too little for that, so a list has to agree.
    for request in [Request::query(&collection, terms), Request::list(collection)] {
        let items = api.send_one(READING, request, Answer::items).await?;
        let found: BTreeMap<_, _> = items.iter().filter_map(identify).collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(BTreeMap::new())
}

/// Those that still exist.
async fn reveal(api: Api<'_>, org: &str, names: impl Iterator<Item = String>) -> Result<Vec<Object>> {
    let requests = names.filter_map(|name| secret_id(org, name)).map(|id| Request::reveal(&id)).collect();
    Ok(api.send_all(READING, requests, Answer::resource).await?.into_iter().flatten().collect())
}

fn read(secret: &Object) -> Result<Revision> {
    Revision::read(secret)
        .ok_or_else(|| ReleaseError::Unreadable(secret.get("name").map(text).unwrap_or_default().to_owned()))
}

impl ReleaseHistory {
    /// A release that does not exist has no revisions.
    pub async fn open(api: Api<'_>, org: &str, name: &str) -> Result<ReleaseHistory> {
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !(1..=63).contains(&name.len()) || !name.chars().all(is_legal) {
            return Err(ReleaseError::BadName(name.to_owned()));
        }
        let names = find(api, org, Some(name)).await?;
        let may_be_legacy =
            names.is_empty() && name.len() <= 51 && aileron_manifest::translate::names::is_namespace(name);
        if may_be_legacy && !reveal(api, org, [release_names::legacy_name(name)].into_iter()).await?.is_empty() {
            return Err(ReleaseError::Legacy(name.to_owned()));
        }
        let revisions = reveal(api, org, names.into_values()).await?.iter().map(read).collect::<Result<_, _>>()?;
        Ok(ReleaseHistory { org: org.to_owned(), name: name.to_owned(), revisions })
    }

    /// Every revision, oldest first.
    pub fn rows(&self) -> Result<Vec<report::Revision>> {
        self.last()?;
        Ok(self.revisions.iter().map(row_of).collect())
    }

    /// The last revision, whatever became of it.
    pub fn last_row(&self) -> Option<report::Revision> {
        self.revisions.last().map(row_of)
    }

    /// The number of the revision that is live, unless none has succeeded.
    pub fn deployed_number(&self) -> Option<u32> {
        self.deployed().map(Revision::number)
    }

    /// The links of that revision's resources.
    pub fn deployed_links(&self) -> HashSet<&str> {
        self.deployed().into_iter().flat_map(Revision::resources).map(|listed| text(&listed["link"])).collect()
    }

    /// What the revision that is live, or else the last, records of its environment.
    pub fn environment(&self) -> Option<&Value> {
        self.current()?.environment()
    }

    /// What the last revision does, whatever became of it.
    pub fn last_environment(&self) -> Option<&Value> {
        self.revisions.last()?.environment()
    }

    /// Adds what is secret in the revisions that may be live: the deployed one, and those that failed after it.
    pub fn add_secrets(&self, secrets: &mut Secrets) {
        let deployed = self.revisions.iter().rposition(|revision| revision.status() == DEPLOYED).unwrap_or_default();
        add_secrets(&self.revisions[deployed..], secrets);
    }

    /// The same for every revision, since logs outlast them.
    pub fn add_all_secrets(&self, secrets: &mut Secrets) {
        add_secrets(&self.revisions, secrets);
    }

    /// Whether nothing has been recorded between the reading of one and of the other.
    pub fn is_same_as(&self, other: &ReleaseHistory) -> bool {
        self.revisions
            .iter()
            .map(|revision| &revision.body["info"])
            .eq(other.revisions.iter().map(|revision| &revision.body["info"]))
    }

    /// What the random values of the revision that is live were drawn from.
    pub fn seed(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.own_revision()?.own("seed")?).ok().filter(|seed| !seed.is_empty())
    }

    /// As in Helm, nothing of an upgrade that failed is carried on.
    fn current(&self) -> Option<&Revision> {
        self.deployed().or(self.revisions.last())
    }

    /// `cpln helm rollback` copies a revision without our part of it.
    fn own_revision(&self) -> Option<&Revision> {
        let current = self.current()?;
        let is_source = |revision: &&Revision| {
            revision.own("seed").is_some()
                && ["manifest", "config"].iter().all(|key| same(&revision.body[key], &current.body[key]))
        };
        [current].into_iter().chain(self.revisions.iter().rev()).find(is_source)
    }

    /// `install` and `upgrade` say which of them may happen. An install that never finished may be run again.
    pub fn render_base(&self, install: bool, upgrade: bool, gvc: Option<&Setting>) -> Result<RenderBase> {
        self.refuse_while_uninstalling()?;
        let is_installed = self.revisions.last().is_some_and(|last| last.status() != UNINSTALLED);
        match (is_installed, self.deployed()) {
            (false, _) if !install => return Err(self.missing()),
            (_, Some(_)) if !upgrade => return Err(ReleaseError::Installed(self.name.clone())),
            _ => {}
        }
        let Some(last) = self.revisions.last() else { return Ok(RenderBase::default()) };
        let recorded = Some(text(&last.body["gvc"]).to_owned()).filter(|recorded| !recorded.is_empty());
        if let (Some(recorded), Some(Setting { value: given, from_flag: true })) = (&recorded, gvc)
            && given != recorded
        {
            let (name, recorded, given) = (self.name.clone(), recorded.clone(), given.clone());
            return Err(ReleaseError::OtherGvc { name, recorded, given });
        }
        let (render_base, current) =
            (RenderBase { gvc: recorded, ..RenderBase::default() }, self.current().unwrap_or(last));
        Ok(match self.own_revision() {
            // An install starts afresh, unless data that was made with the last values is waiting for it.
            _ if is_installed && !upgrade => render_base,
            Some(own) => {
                let values = own.own("values").filter(|values| !values.is_empty()).map(str::to_owned);
                RenderBase { earlier: EarlierValues { values, ..EarlierValues::default() }, ..render_base }
            }
            None => {
                let [version, manifest] = [&current.body["chart"]["metadata"]["version"], &current.body["manifest"]];
                let rendered_by_cpln = Some((tags::as_text(version), tags::as_text(manifest)));
                RenderBase { earlier: values_of_cpln(current), rendered_by_cpln, ..render_base }
            }
        })
    }

    /// Whether `aileron release` or `cpln helm` has installed it.
    pub fn is_of_a_chart(&self) -> bool {
        self.revisions.last().is_some_and(|last| !last.is_applied())
    }

    /// Part of it may be gone, and its record says so until the rest is.
    pub(super) fn refuse_while_uninstalling(&self) -> Result<()> {
        let is_uninstalling = self.revisions.last().is_some_and(|last| last.status() == UNINSTALLING);
        if is_uninstalling { Err(ReleaseError::Uninstalling(self.name.clone())) } else { Ok(()) }
    }

    /// The manifests that a rollback applies.
    pub fn rollback_manifests(&self, number: Option<u32>) -> Result<Source> {
        let target = self.rollback_target(number)?;
        let manifest = |resource: &Value| {
            let mut template = resource["template"].as_object().cloned().unwrap_or_default();
            let has_both_policies = tags::RESOURCE_POLICIES.iter().all(|key| tags::get(&template, key).is_some());
            if has_both_policies && let Some(own) = object_at(&mut template, "tags") {
                own.shift_remove(tags::HELM_RESOURCE_POLICY);
            }
            template.shift_remove("gvc");
            if let Some(id) = ResourceId::from_long_link(text(&resource["link"])) {
                template.extend(id.gvc.map(|gvc| ("gvc".to_owned(), gvc.into())));
                if id.org != self.org {
                    template.insert("org".to_owned(), id.org.into());
                }
            }
            Value::from(template)
        };
        let manifests: Vec<Value> = target.resources().iter().map(manifest).collect();
        let bytes = aileron_model::yaml::documents(&manifests).into();
        Ok(Source { name: format!("revision {}", target.number()), bytes })
    }

    /// The generated fields among the `resources` of the revision that a rollback restores.
    pub fn generated_in(&self, number: Option<u32>, resources: &[Resource]) -> Result<Vec<Place>> {
        let body = &self.rollback_target(number)?.body;
        let values = || format!("{}{}{}", body["config"], body["valuesFiles"], body["chart"]["values"]);
        let recorded = serde_json::from_value(body["aileron"]["generated"].clone());
        Ok(recorded.unwrap_or_else(|_| recorded::guess(resources, &values())))
    }

    /// Without a number: the one before the last or, if the last did not succeed, the one that it was to replace.
    pub(super) fn rollback_target(&self, number: Option<u32>) -> Result<&Revision> {
        self.refuse_while_uninstalling()?;
        let last = self.last()?.number();
        let mut deployed = self
            .revisions
            .iter()
            .rev()
            .filter(|revision| [DEPLOYED, SUPERSEDED, UNINSTALLED].contains(&revision.status()));
        let name = self.name.clone();
        let Some(number) = number else {
            // After a deploy has rolled itself back, the revision before is the one that is live.
            let is_live = |revision: &Revision| {
                let live = self.deployed().filter(|live| live.number() == last && live.environment().is_some());
                live.is_some_and(|live| has_same_content(live, revision))
            };
            let is_earlier = |revision: &&Revision| revision.number() != last && !is_live(revision);
            let previous = deployed.find(|revision| is_earlier(revision) || revision.status() == UNINSTALLED);
            return previous.ok_or(ReleaseError::NothingToRestore(name));
        };
        deployed.find(|revision| revision.number() == number).ok_or(ReleaseError::NoSuchRevision(name, number))
    }

    /// The number of the revision that a rollback would restore once this one is live.
    pub(super) fn fallback_after(&self, new: &Revision) -> Option<u32> {
        let mut good = self.revisions.iter().rev().filter(|old| [DEPLOYED, SUPERSEDED].contains(&old.status()));
        good.find(|old| new.environment().is_none() || !has_same_content(new, old)).map(Revision::number)
    }

    pub(super) fn deployed(&self) -> Option<&Revision> {
        self.revisions.iter().rfind(|revision| revision.status() == DEPLOYED)
    }

    pub(super) fn last(&self) -> Result<&Revision> {
        self.revisions.last().ok_or_else(|| self.missing())
    }

    fn missing(&self) -> ReleaseError {
        ReleaseError::Missing(self.name.clone(), self.org.clone())
    }
}

fn add_secrets(revisions: &[Revision], secrets: &mut Secrets) {
    for revision in revisions {
        for resource in revision.resources().iter().filter_map(resource_in) {
            secrets.add(&resource.id, &resource.fields);
        }
        let places = Vec::<Place>::deserialize(&revision.body["aileron"]["generated"]).unwrap_or_default();
        for text in places.iter().flat_map(|place| &place.parts).map(String::as_str).chain(revision.sensitive()) {
            secrets.add_text(text);
        }
    }
}

/// JavaScript writes 1.0 back as 1.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// Its `config` has the top level of each file, and each `--set` as it was typed, cut at the first `=`.
fn values_of_cpln(revision: &Revision) -> EarlierValues {
    let files = json::list(&revision.body["valuesFiles"]).iter().filter_map(Value::as_str);
    let mut documents = Vec::new();
    for file in files.clone() {
        aileron_model::document::read_text(file, |node| documents.push(node));
    }
    let is_from_a_file = |key: &str, value: &str| {
        let last = documents.iter().rev().find_map(|document| document.get(key));
        last.is_some_and(|node| node.text().map(str::trim) == Some(value.trim()))
    };
    let (mut others, mut assignments) = (Object::new(), Vec::new());
    for (key, value) in revision.body["config"].as_object().into_iter().flatten() {
        match value.as_str() {
            None => drop(others.insert(key.clone(), value.clone())),
            Some(value) if is_from_a_file(key, value) => {}
            // Only `--set-file` gives several lines, and those are not to be parsed.
            Some(value) if value.contains('\n') => assignments.push(super::literal_assignment(key, value)),
            Some(value) => assignments.push(format!("{key}={value}")),
        }
    }
    let files = files.map(str::to_owned).chain([Value::from(others).to_string()]).collect();
    EarlierValues { files, assignments, ..EarlierValues::default() }
}

fn row_of(revision: &Revision) -> report::Revision {
    let (body, metadata) = (&revision.body, &revision.body["chart"]["metadata"]);
    let word = |value: &Value| if value.is_number() { value.to_string() } else { text(value).to_owned() };
    report::Revision {
        name: revision.release().to_owned(),
        number: revision.number(),
        gvc: word(&body["gvc"]),
        updated: word(&body["info"]["lastDeployed"]),
        status: revision.status().to_owned(),
        chart: revision.chart_name().to_owned(),
        version: word(&metadata["version"]),
        app_version: word(&metadata["appVersion"]),
        description: word(&body["info"]["description"]),
    }
}
