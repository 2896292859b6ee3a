//! Finding what left a release. The owner tags on live resources are its only record.

use std::collections::{BTreeSet, HashSet};

use aileron_model::Object;
use aileron_model::kind::{KINDS, Kind};
use aileron_model::link::{ResourceId, collection_path};
use serde_json::{Value, json};

use crate::problem::Origin;
use crate::reconcile::{Answer, Failure, Method, Reply, Request};
use crate::resource::Resource;
use crate::tags::{self, Owner};

/// What to search for.
#[derive(Debug)]
pub struct Search {
    /// The release.
    pub owner: Owner,
    /// What it holds now. With nothing here, nothing is searched.
    pub members: Vec<ResourceId>,
    /// The default GVC, which counts as one that the input speaks for.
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
#[error("could not list the kind {kind}: {failure}")]
pub struct SearchError {
    kind: &'static str,
    failure: Failure,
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
        let mut seen: HashSet<ResourceId> = self.members.iter().cloned().collect();
        let mut found = Vec::new();
        for ((org, kind), reply) in self.collections().into_iter().zip(replies) {
            let failed = |failure| SearchError { kind: kind.name, failure };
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
        let gvcs_of = |id: &ResourceId| if id.kind.cascades { Some(id.name.clone()) } else { id.gvc.clone() };
        let mut gvcs: HashSet<String> =
            self.members.iter().filter_map(gvcs_of).chain(self.default_gvc.clone()).collect();
        gvcs.extend(found.iter().filter(|it| it.id.kind.cascades).map(|it| it.id.name.clone()));
        Ok(found.into_iter().map(|resource| Leftover { held: self.hold(&resource.id, &gvcs), resource }).collect())
    }

    fn hold(&self, id: &ResourceId, gvcs: &HashSet<String>) -> Option<String> {
        // One release name used for staging and for production must not let either prune the other.
        if let Some(gvc) = id.gvc.as_ref().filter(|gvc| !gvcs.contains(*gvc)) {
            return Some(format!(
                "the input says nothing of GVC `{gvc}`; if it has left that GVC, use `aileron delete`"
            ));
        }
        (id.kind.stores_data && !self.include_data).then(|| "it stores data; --prune-volume-sets deletes it".to_owned())
    }

    fn collections(&self) -> Vec<(&str, &'static Kind)> {
        let orgs: BTreeSet<&str> = self.members.iter().map(|id| id.org.as_str()).collect();
        orgs.into_iter().flat_map(|org| KINDS.iter().filter(|it| it.deletable).map(move |kind| (org, kind))).collect()
    }
}

fn self_link(live: &Object) -> Option<ResourceId> {
    let link = live.get("links")?.as_array()?.iter().find(|link| link["rel"] == "self")?;
    ResourceId::from_long_link(link["href"].as_str()?)
}
