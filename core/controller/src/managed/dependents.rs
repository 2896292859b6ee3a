//! What others need of the resources whose objects are being deleted. One look at an org serves all of those objects.

use std::collections::HashSet;

use aileron_model::link::ResourceId;
use aileron_protocol::operator::DependentsTask;
use aileron_protocol::{Host, HostError};
use aileron_reconcile::reconcile::Api;
use aileron_reconcile::retention::{self, Deletes, Inventory, Leaving};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::parse;

const LISTS_AT_ONCE: u32 = 16;

/// What that look showed for one resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Needed {
    /// Nothing needs it.
    No,
    /// This does, in words, and is being deleted too.
    ForNow(String),
    /// It stays, for this reason.
    Yes(String),
    /// The org could not be listed, for this reason.
    Unknown(String),
}

/// For each of `leaving` that is in the org of `link`: its link, and whether it is [`Needed`].
pub async fn find_dependents(host: &Host, task: DependentsTask) -> Result<Vec<(String, String)>, HostError> {
    let DependentsTask { link, leaving, wanted } = task;
    let mut leaving: Vec<Leaving> = leaving.iter().map(|json| parse(json, "a summary")).collect::<Result<_, _>>()?;
    let org = leaving.iter().find(|own| own.id.path() == link).map(|own| own.id.org.clone());
    leaving.retain(|own| Some(&own.id.org) == org.as_ref());
    // Of several objects that name one resource, any that keeps it has the say.
    leaving.sort_by_cached_key(|own| (own.id.path(), !own.stays));
    leaving.dedup_by(|a, b| a.id == b.id);
    let inventory = match Inventory::read(Api::new(host, LISTS_AT_ONCE), leaving.iter().map(|own| &own.id)).await {
        Ok(inventory) => inventory,
        Err(error) => {
            let unknown = json!(Needed::Unknown(error.to_string())).to_string();
            return Ok(leaving.iter().map(|own| (own.id.path(), unknown.clone())).collect());
        }
    };
    let wanted: HashSet<ResourceId> = wanted.iter().filter_map(|link| ResourceId::from_long_link(link)).collect();
    let Deletes { holds, order } = retention::decide_deletes(&inventory, &leaving, &wanted);
    let mut earlier = order.search();
    let answer = |(at, own): (usize, &Leaving)| {
        let needed = match &holds[at] {
            Some(hold) => Needed::Yes(hold.reason(&own.id)),
            None => earlier.find(at, |_| true).map_or(Needed::No, |at| Needed::ForNow(leaving[at].id.to_string())),
        };
        (own.id.path(), json!(needed).to_string())
    };
    Ok(leaving.iter().enumerate().map(answer).collect())
}
