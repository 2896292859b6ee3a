//! Finding what left a release. The owner tags on live resources are its only record.

use std::collections::{BTreeSet, HashMap, HashSet};

use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind};
use aileron_model::link::{ResourceId, collection_path};
use serde_json::{Value, json};

use crate::order::references;
use crate::problem::Origin;
use crate::read::Gaps;
use crate::reconcile::{Answer, Failure, Method, Reply, Request};
use crate::resource::Resource;
use crate::tags::{self, Owner};

/// What to search for.
#[derive(Debug)]
pub struct Search {
    /// The release.
    pub owner: Owner,
    /// What it holds now. With nothing here, nothing is searched.
    pub members: Vec<Resource>,
    /// From reading them.
    pub gaps: Gaps,
    /// The default GVC.
    pub default_gvc: Option<String>,
    /// Kinds that store data may be pruned.
    pub include_data: bool,
}

/// A live resource that carries the release's tag, but is no longer in it.
#[derive(Debug)]
pub struct Leftover {
    /// The resource as it is live, which is enough to order its deletion.
    pub resource: Resource,
    /// Why it is to stay all the same.
    pub held: Option<String>,
}

/// Why the search failed. Nothing is pruned then.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum SearchError {
    #[error("could not list the kind {kind}: {failure}")]
    Query { kind: &'static str, failure: Failure },
    #[error("{0} is empty, as a failed step would leave it; remove the file, or put a comment in it")]
    EmptyFile(String),
}

impl Search {
    /// One query per org and kind.
    pub fn requests(&self) -> Vec<Request> {
        let term = json!({"op": "=", "tag": tags::OWNER, "value": self.owner.tag()});
        let query = json!({"spec": {"match": "all", "terms": [term]}});
        let request = |(org, kind)| {
            let path = format!("{}/-query", collection_path(kind, org, None));
            Request { paged: true, ..Request::new(Method::Post, path, Some(query.clone())) }
        };
        self.collections().into_iter().map(request).collect()
    }

    /// The leftovers in the replies to [`Search::requests`].
    pub fn leftovers(&self, replies: &[Reply]) -> Result<Vec<Leftover>, SearchError> {
        if let Some(file) = self.gaps.empty_files.first() {
            return Err(SearchError::EmptyFile(file.clone()));
        }
        let mut seen: HashSet<ResourceId> = self.members.iter().map(|member| member.id.clone()).collect();
        let mut found = Vec::new();
        for ((org, kind), reply) in self.collections().into_iter().zip(replies) {
            let failed = |failure| SearchError::Query { kind: kind.name, failure };
            for item in Answer::of(reply).and_then(Answer::items).map_err(failed)? {
                // The tag is checked again, so that nothing rests on the server honouring the query.
                let Value::Object(fields) = item else { continue };
                if self.owner.owns(&fields) {
                    let id = self_link(&fields).filter(|id| id.kind == kind && id.org == org);
                    let id = id.ok_or_else(|| failed(Failure::Garbled))?;
                    if seen.insert(id.clone()) {
                        found.push(Resource { id, fields, kubernetes: None, origin: Origin::default() });
                    }
                }
            }
        }
        let (gvcs, users) = (self.gvcs(&found), users(&self.members));
        let judge = |resource: Resource| Leftover { held: self.hold(&resource.id, &gvcs, &users), resource };
        Ok(found.into_iter().map(judge).collect())
    }

    /// The GVCs that the input speaks for. One release name used for both staging and production must not let either
    /// prune the other, so others count only once the input uses no GVC at all.
    fn gvcs(&self, found: &[Resource]) -> HashSet<String> {
        let used: HashSet<String> = self.members.iter().filter_map(|member| gvc_of(&member.id)).cloned().collect();
        let owned = found.iter().filter(|it| it.id.kind.cascades).map(|it| it.id.name.clone());
        if used.is_empty() { owned.chain(self.default_gvc.clone()).collect() } else { used }
    }

    fn hold(
        &self,
        id: &ResourceId,
        gvcs: &HashSet<String>,
        users: &HashMap<ResourceId, &ResourceId>,
    ) -> Option<String> {
        if let Some(gvc) = gvc_of(id).filter(|gvc| !gvcs.contains(*gvc)) {
            Some(format!("the input says nothing of GVC `{gvc}`; if the release has left it, use `aileron delete`"))
        } else if id.kind.has_secret_data && self.gaps.skipped_secrets.contains(&id.name) && !users.contains_key(id) {
            Some("the input has a Secret of its name, which was skipped".to_owned())
        } else {
            hold(id, users, self.include_data)
        }
    }

    fn collections(&self) -> Vec<(&str, &'static Kind)> {
        let orgs: BTreeSet<&str> = self.members.iter().map(|member| member.id.org.as_str()).collect();
        orgs.into_iter().flat_map(|org| KINDS.iter().filter(|it| it.deletable).map(move |kind| (org, kind))).collect()
    }
}

/// For each resource that a member needs, one such member. A policy only grants, and needs nothing.
pub(crate) fn users(members: &[Resource]) -> HashMap<ResourceId, &ResourceId> {
    let needy = members.iter().filter(|member| member.id.kind.name != "policy");
    needy.flat_map(|member| references(member).into_iter().map(|needed| (needed, &member.id))).collect()
}

/// Why a resource that has left a release of any sort is to stay all the same.
pub(crate) fn hold(id: &ResourceId, users: &HashMap<ResourceId, &ResourceId>, include_data: bool) -> Option<String> {
    let stores_data =
        (id.kind.stores_data && !include_data).then(|| "it stores data; --prune-volume-sets deletes it".to_owned());
    users.get(id).map(|user| format!("{user} still needs it")).or(stores_data)
}

/// The GVC that a resource is in, or is.
pub(crate) fn gvc_of(id: &ResourceId) -> Option<&String> {
    if id.kind.cascades { Some(&id.name) } else { id.gvc.as_ref() }
}

/// Which resource a live one is.
pub(crate) fn self_link(live: &Object) -> Option<ResourceId> {
    let link = live.get("links")?.as_array()?.iter().find(|link| link["rel"] == "self")?;
    ResourceId::from_long_link(link["href"].as_str()?)
}
