//! Every resource that the token can see, reduced to what it refers to.

use std::collections::{BTreeSet, HashMap};

use aileron_manifest::json::{list, text};
use aileron_manifest::resource::gvc_of;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::api::Request;
use serde_json::Value;

use super::listing::Listing;
use super::references::{mounts, noted_secrets, references};
use crate::api::{Answer, Api, BatchError};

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
            let own = |answer: Answer| match answer.status {
                403 => Ok((false, None)),
                _ => Ok((answer.is_not_found(), answer.resource()?)),
            };
            let (is_org_hidden, settings) = api.send_one(DOING, Request::get(org_path(org)), own).await?;
            let listing = Listing { is_org_hidden, ..Listing::new(api, DOING, org) };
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
                let known = gvcs.clone();
                let take = |id: ResourceId, live: Object| {
                    gvcs.extend(id.kind.cascades.then(|| id.name.clone()));
                    inventory.replace(&id, &live);
                };
                listing.visible(&kinds, known, take).await?;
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

impl Node {
    fn of(id: &ResourceId, fields: &Object) -> Node {
        Node {
            references: references(id, fields),
            noted_secrets: noted_secrets(id, fields),
            is_undeletable: tags::is_undeletable(fields),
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
    pub fn is_broad(&self) -> bool {
        self.targets_all || self.has_query
    }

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
