//! Every resource that the token can see, reduced to what it refers to.

use std::collections::{BTreeSet, HashMap};

use aileron_manifest::json::{list, text};
use aileron_manifest::resource::{gvc_of, self_link};
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::link::{ResourceId, collection_path, org_path};
use aileron_protocol::api::Request;
use serde_json::Value;

use super::references::{mounts, noted_secrets, references};
use crate::api::{Answer, Api, BatchError};
use crate::failure::Failure;

const DOING: &str = "find out what else needs it";

/// What is live, and what each resource refers to.
#[derive(Debug, Default)]
pub struct Inventory {
    pub(super) nodes: HashMap<ResourceId, Node>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub references: Vec<ResourceId>,
    pub noted_secrets: Vec<ResourceId>,
    /// It is kept or protected. A misspelt `keep` counts, since that stops a delete too.
    pub is_undeletable: bool,
    /// If it is a policy.
    pub grant: Option<Grant>,
}

#[derive(Debug)]
pub(super) struct Grant {
    pub principals: Vec<ResourceId>,
    /// Those that may read the secrets that it targets.
    readers: Vec<ResourceId>,
    targets_all: bool,
    has_query: bool,
}

impl Inventory {
    /// Lists the orgs that these resources are in.
    pub async fn read(api: Api<'_>, around: impl IntoIterator<Item = &ResourceId>) -> Result<Inventory, BatchError> {
        let mut inventory = Inventory::default();
        let around: Vec<&ResourceId> = around.into_iter().collect();
        for org in around.iter().map(|id| id.org.as_str()).collect::<BTreeSet<_>>() {
            let own = |answer: Answer| if answer.status == 403 { Ok(None) } else { answer.resource() };
            let settings = api.send_one(DOING, Request::get(org_path(org)), own).await?;
            if let Some((id, live)) = ResourceId::from_long_link(&org_path(org)).zip(settings) {
                inventory.replace(&id, &live);
            }
            let mut gvcs: BTreeSet<String> =
                around.iter().filter(|id| id.org == org).filter_map(|id| gvc_of(id)).cloned().collect();
            // A list of secrets shows no data, and so nothing that could refer to anything.
            let kinds = KINDS.iter().filter(|kind| kind.scope != Scope::Platform && !kind.has_secret_data);
            // A workload's secrets are noted on its volume sets just before it goes. Listing those last shows either.
            let (last, first): (Vec<&Kind>, Vec<&Kind>) = kinds.partition(|kind| kind.stores_data);
            for kinds in [first, last] {
                for (id, live) in list_visible(api, DOING, org, &kinds, gvcs.clone(), None).await? {
                    if id.kind.cascades {
                        gvcs.insert(id.name.clone());
                    }
                    inventory.replace(&id, &live);
                }
            }
        }
        Ok(inventory)
    }

    /// Takes these fields for the resource's, whatever a list showed.
    pub fn replace(&mut self, id: &ResourceId, fields: &Object) {
        let mut node = Node::of(id, fields);
        if let Some(listed) = self.nodes.remove(id) {
            node.noted_secrets.extend(listed.noted_secrets);
        }
        self.nodes.insert(id.clone(), node);
    }

    /// The same, for fields that are yet to be written: a volume set that they no longer mount is to get its notes.
    pub fn replace_planned(&mut self, id: &ResourceId, fields: &Object) {
        if let Some(workload) = self.nodes.get(id).filter(|_| id.kind.has_deployments) {
            let (secrets, (still_mounted, _)) = (Vec::from_iter(workload.secrets().cloned()), mounts(id, fields));
            for volume_set in workload.references.clone().iter().filter(|id| id.kind.stores_data) {
                if let Some(unmounted) = self.nodes.get_mut(volume_set).filter(|_| !still_mounted.contains(volume_set))
                {
                    unmounted.noted_secrets.extend(secrets.iter().cloned());
                }
            }
        }
        self.replace(id, fields);
    }

    /// Adds what these fields refer to, in case a list showed the resource as it was before they were written.
    pub fn add(&mut self, id: &ResourceId, fields: &Object) {
        match self.nodes.get_mut(id) {
            Some(listed) => listed.references.extend(references(id, fields)),
            None => self.replace(id, fields),
        }
    }
}

/// The resources of these kinds that the token can see, or those of them that meet `term`. Where it may not list a
/// kind across the org, it lists it in `gvcs` and in every GVC that it can see.
pub async fn list_visible(
    api: Api<'_>,
    doing: &str,
    org: &str,
    kinds: &[&'static Kind],
    mut gvcs: BTreeSet<String>,
    term: Option<&Value>,
) -> Result<Vec<(ResourceId, Object)>, BatchError> {
    let mut found = Vec::new();
    let across_org = kinds.iter().map(|kind| (*kind, None)).collect();
    let unseen = list_each(api, doing, org, across_org, term, &mut found).await?;
    gvcs.extend(found.iter().filter(|(id, _)| id.kind.cascades).map(|(id, _)| id.name.clone()));
    let in_gvcs = unseen.into_iter().filter(|kind| kind.scope == Scope::Gvc);
    let in_gvcs = in_gvcs.flat_map(|kind| gvcs.iter().map(move |gvc| (kind, Some(gvc.as_str())))).collect();
    list_each(api, doing, org, in_gvcs, term, &mut found).await?;
    Ok(found)
}

/// Gives the kinds that the token may not list.
async fn list_each(
    api: Api<'_>,
    doing: &str,
    org: &str,
    collections: Vec<(&'static Kind, Option<&str>)>,
    term: Option<&Value>,
    found: &mut Vec<(ResourceId, Object)>,
) -> Result<Vec<&'static Kind>, BatchError> {
    let paths: Vec<String> = collections.iter().map(|(kind, gvc)| collection_path(kind, org, *gvc)).collect();
    let is_in_gvcs = collections.iter().any(|(_, gvc)| gvc.is_some());
    // A GVC that is not there has nothing in it.
    let read = |answer: Answer| {
        if answer.status == 403 || is_in_gvcs && answer.is_not_found() { Ok(None) } else { answer.items().map(Some) }
    };
    let ask = |path: &String| match term {
        Some(term) => Request::query(path, vec![term.clone()]),
        None => Request::list(path.clone()),
    };
    let answers = api.send_all(doing, paths.iter().map(ask).collect(), Ok).await?;
    let mut lists = Vec::new();
    for ((kind, _), answer) in collections.iter().zip(answers) {
        let items = if answer.lacks(kind) { Ok(None) } else { read(answer) };
        lists.push(items.map_err(|failure| BatchError { doing: doing.to_owned(), failure })?);
    }

    // One empty list is too little to delete on, so a query has to agree with it.
    let empty: Vec<usize> = (0..lists.len()).filter(|at| term.is_none() && lists[*at] == Some(Vec::new())).collect();
    let queries = empty.iter().map(|at| Request::query(&paths[*at], Vec::new())).collect();
    for (at, items) in empty.iter().zip(api.send_all(doing, queries, read).await?) {
        lists[*at] = Some(items.unwrap_or_default());
    }

    let mut unseen = Vec::new();
    for ((kind, _), items) in collections.into_iter().zip(lists) {
        let Some(items) = items else {
            unseen.push(kind);
            continue;
        };
        for item in items {
            let live = if let Value::Object(live) = item { live } else { Object::new() };
            let id = self_link(&live).filter(|id| id.kind == kind && id.org == org);
            let id = id.ok_or_else(|| BatchError { doing: doing.to_owned(), failure: Failure::Garbled })?;
            if !aileron_manifest::release_names::is_lock(&id.name) {
                found.push((id, live));
            }
        }
    }
    Ok(unseen)
}

impl Node {
    fn of(id: &ResourceId, fields: &Object) -> Node {
        Node {
            references: references(id, fields),
            noted_secrets: noted_secrets(id, fields),
            is_undeletable: tags::is_kept(fields) != Ok(false) || tags::is_protected(fields),
            grant: (id.kind.name == "policy").then(|| Grant::of(id, fields)),
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = &ResourceId> {
        self.references.iter().filter(|id| id.kind.has_secret_data)
    }

    pub fn surely_reveals(&self, identity: &ResourceId, secret: &ResourceId) -> bool {
        let covers = |grant: &Grant| grant.targets_all || self.references.contains(secret);
        self.grant.as_ref().is_some_and(|grant| grant.readers.contains(identity) && covers(grant))
    }

    /// Only the server knows what a query selects.
    pub fn may_reveal(&self, identity: &ResourceId, secret: &ResourceId) -> bool {
        self.surely_reveals(identity, secret)
            || self.grant.as_ref().is_some_and(|grant| grant.has_query && grant.readers.contains(identity))
    }
}

impl Grant {
    fn of(id: &ResourceId, policy: &Object) -> Grant {
        let field = |key: &str| policy.get(key).unwrap_or(&Value::Null);
        let (mut principals, mut readers) = (Vec::new(), Vec::new());
        for binding in list(field("bindings")) {
            let bound = list(&binding["principalLinks"]).iter().filter_map(|link| id.resolve(text(link)));
            let reveals = list(&binding["permissions"])
                .iter()
                .any(|permission| ["reveal", "edit", "manage"].contains(&text(permission)));
            if reveals && field("targetKind") == "secret" {
                readers.extend(bound.clone());
            }
            principals.extend(bound);
        }
        Grant { principals, readers, targets_all: field("target") == "all", has_query: !field("targetQuery").is_null() }
    }
}
