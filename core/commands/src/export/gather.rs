//! Reading live resources, by lists wherever there are several.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use aileron_manifest::owner;
use aileron_manifest::resource::{Resource, gvc_of};
use aileron_manifest::tidy::{self, KeepFields};
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::link::{ResourceId, collection_path, is_addressable};
use aileron_protocol::api::Request;
use aileron_protocol::command::ExportTask;
use aileron_protocol::{Origin, Problem, Severity};
use aileron_reconcile::reconcile::{Answer, Api, Failure};
use serde_json::Value;

use super::selection::{Selection, select};
use crate::error::ExportError;

type Result<T, E = ExportError> = std::result::Result<T, E>;
type Live = (ResourceId, Object);

/// A kind, and the GVC that it is listed in.
type Collection = (usize, Option<String>);

/// What the API's own 404 for a list means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NotFound {
    /// Its org or GVC is known to exist.
    Fails,
    /// Its GVC may be yet to be made.
    IsEmpty,
}

async fn read_all<T>(
    api: Api<'_>,
    paths: Vec<String>,
    paged: bool,
    read: impl Fn(usize, Answer) -> Result<T, Failure>,
) -> Result<Vec<T>> {
    let requests = paths.iter().map(|path| Request { paged, ..Request::get(path.clone()) }).collect();
    let replies = api.host.send_all(requests, api.concurrency).await;
    let mut all = Vec::new();
    for (index, (path, reply)) in paths.into_iter().zip(replies).enumerate() {
        let content = Answer::of(&reply).and_then(|answer| read(index, answer));
        all.push(content.map_err(|failure| ExportError::Api { path, failure })?);
    }
    Ok(all)
}

async fn get(api: Api<'_>, ids: Vec<ResourceId>) -> Result<Vec<Live>> {
    let found = read_all(api, ids.iter().map(ResourceId::path).collect(), false, |_, answer| answer.resource()).await?;
    let require = |(id, live): (ResourceId, Option<Object>)| {
        live.ok_or_else(|| ExportError::Missing(id.to_string())).map(|live| (id, live))
    };
    ids.into_iter().zip(found).map(require).collect()
}

async fn list(api: Api<'_>, org: &str, collections: &BTreeSet<Collection>, not_found: NotFound) -> Result<Vec<Live>> {
    let paths = collections.iter().map(|(rank, gvc)| collection_path(&KINDS[*rank], org, gvc.as_deref())).collect();
    let named = |item: Value| {
        let name = item["name"].as_str().filter(|name| is_addressable(name)).map(str::to_owned);
        let (Some(name), Value::Object(live)) = (name, item) else { return Err(Failure::Garbled) };
        Ok((name, live))
    };
    let kinds: Vec<&Kind> = collections.iter().map(|(rank, _)| &KINDS[*rank]).collect();
    let read = |index: usize, answer: Answer| {
        if not_found == NotFound::IsEmpty && answer.is_not_found() || answer.lacks(kinds[index]) {
            Ok(Vec::new())
        } else {
            answer.items()?.into_iter().map(named).collect()
        }
    };
    let mut found = Vec::new();
    for ((rank, gvc), items) in collections.iter().zip(read_all(api, paths, true, read).await?) {
        for (name, live) in items {
            found.push((ResourceId { kind: &KINDS[*rank], org: org.to_owned(), gvc: gvc.clone(), name }, live));
        }
    }
    Ok(found)
}

fn kinds(scope: Scope) -> impl Iterator<Item = &'static Kind> {
    KINDS.iter().filter(move |kind| kind.scope == scope)
}

fn contents_of(gvc: &str) -> impl Iterator<Item = Collection> {
    kinds(Scope::Gvc).map(|kind| (kind.rank(), Some(gvc.to_owned())))
}

/// The resources as someone would have written them, by kind, GVC and name, and what the user should know of them.
pub(crate) async fn gather(
    api: Api<'_>,
    task: &ExportTask,
    spared: KeepFields,
) -> Result<(Vec<Resource>, Vec<Problem>)> {
    let org = task.org.as_deref().ok_or(ExportError::NoOrg)?;
    let (mut named, mut collections, mut in_every_gvc) = (Vec::new(), BTreeSet::new(), Vec::new());
    // A list in an org or GVC that is misspelt may only be empty.
    let mut holders = Vec::new();
    let org_id =
        ResourceId::from_long_link(&format!("/org/{org}")).ok_or_else(|| ExportError::BadLink(org.to_owned()))?;
    for selection in select(&task.links, org, task.gvc.as_ref())? {
        match selection {
            Selection::Resource(id) if id.kind.scope == Scope::Platform => {
                collections.extend(kinds(Scope::Org).map(|kind| (kind.rank(), None)));
                in_every_gvc.extend(kinds(Scope::Gvc));
                holders.push(id);
            }
            Selection::Resource(id) => {
                collections.extend(contents_of(&id.name).filter(|_| id.kind.cascades));
                named.push(id);
            }
            Selection::Kind(kind, _) if kind.scope == Scope::Platform => named.push(org_id.clone()),
            Selection::Kind(kind, None) if kind.scope == Scope::Gvc => in_every_gvc.push(kind),
            Selection::Kind(kind, gvc) => {
                holders.extend(ResourceId { gvc: gvc.clone(), ..org_id.clone() }.parent());
                collections.insert((kind.rank(), gvc));
            }
        }
    }
    let mut found = get(api, named).await?;
    let has_settings = |(id, live): &Live| {
        id.kind.scope == Scope::Platform
            && tidy::fields_of(live, id, KeepFields::Nothing).values().any(|value| *value != Value::from(Object::new()))
    };
    found.extend(get(api, holders).await?.into_iter().filter(has_settings));
    let all_gvcs =
        KINDS.iter().filter(|kind| kind.cascades && !in_every_gvc.is_empty()).map(|kind| (kind.rank(), None)).collect();
    for (gvc, _) in list(api, org, &all_gvcs, NotFound::Fails).await? {
        collections.extend(in_every_gvc.iter().map(|kind| (kind.rank(), Some(gvc.name.clone()))));
    }
    found.extend(list(api, org, &collections, NotFound::Fails).await?.into_iter().filter(is_users));
    found.sort_by_key(|(id, _)| (id.kind.rank(), id.gvc.clone(), id.name.clone()));
    found.dedup_by(|a, b| a.0 == b.0);

    let secrets: Vec<&mut Live> = found.iter_mut().filter(|(id, _)| id.kind.has_secret_data).collect();
    if task.reveal {
        let paths = secrets.iter().map(|(id, _)| format!("{}/-reveal", id.path())).collect();
        let revealed = read_all(api, paths, false, |_, answer| answer.resource()).await?;
        for ((id, live), revealed) in secrets.into_iter().zip(revealed) {
            *live = revealed.ok_or_else(|| ExportError::Missing(id.to_string()))?;
        }
    } else {
        // Whatever a list has there is not the data.
        for (_, live) in secrets {
            live.shift_remove("data");
        }
    }
    if found.is_empty() {
        return Err(ExportError::Nothing);
    }
    let problems = owners(&found);
    let tidied = |(id, live): Live| {
        // The provider requires blocks of a cluster that the API has defaults for.
        let needs_defaults = id.kind.name == "mk8s" && spared == KeepFields::EmptyLists;
        Resource::new(
            id.clone(),
            tidy::fields_of(&live, &id, if needs_defaults { KeepFields::Defaults } else { spared }),
        )
    };
    Ok((found.into_iter().map(tidied).collect(), problems))
}

/// What is live in the GVCs that these resources are in, or are, and is not among them.
pub async fn unmanaged(api: Api<'_>, members: &[Resource]) -> Result<Vec<Resource>> {
    let mut by_org: BTreeMap<&str, BTreeSet<Collection>> = BTreeMap::new();
    for id in members.iter().map(|member| &member.id) {
        if let Some(gvc) = gvc_of(id) {
            by_org.entry(&id.org).or_default().extend(contents_of(gvc));
        }
    }
    let (known, mut found) = (HashSet::<_>::from_iter(members.iter().map(|member| &member.id)), Vec::new());
    for (org, collections) in by_org {
        let listed = list(api, org, &collections, NotFound::IsEmpty).await?;
        found.extend(listed.into_iter().filter(|(id, _)| !known.contains(id) && !holds_lock(id)));
    }
    Ok(found.into_iter().map(|(id, _)| Resource::new(id, Object::new())).collect())
}

fn holds_lock(id: &ResourceId) -> bool {
    ["secret", "identity"].contains(&id.kind.name) && aileron_manifest::release_names::is_lock(&id.name)
}

/// It is not built in, and is not a release's record or lock.
fn is_users((id, live): &Live) -> bool {
    let is = |key: &str, value: &str| live.get(key).is_some_and(|found| found == value);
    match id.kind.name {
        _ if holds_lock(id) => false,
        "location" => is("provider", "byok"),
        "secret" => !aileron_manifest::release_names::is_record(&id.name),
        _ => !is("origin", "builtin"),
    }
}

/// The export has no mark of who manages a resource now.
fn owners(found: &[Live]) -> Vec<Problem> {
    let with_owner = |(id, live): &Live| Some(format!("{id} ({})", owner::other(live, &Object::new(), None)?));
    let owned: Vec<String> = found.iter().filter_map(with_owner).collect();
    if owned.is_empty() {
        return Vec::new();
    }
    let message = format!(
        "something else manages {}; retire it before the export is used, or they will undo each other",
        first_few(&owned)
    );
    vec![Origin::default().report(Severity::Warning, message)]
}
