//! Ways to take a safeguard out from the outside, by keeping from the core what that safeguard goes by.

use aileron_manifest::tags::{HELM_RELEASE, MOUNTED_WITH, OWNER, RESOURCE_POLICY};
use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use crate::driver::body_of;
use crate::oracle::Actor;
use crate::server::{Response, Server, refusal, without_data};

/// The hosts act on those that [`answer`] does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blindfold {
    /// Each run has a lock of its own.
    Lock,
    /// A run's clock stands still while it stalls.
    Lease,
    /// The search for dependents before a delete finds nothing.
    Needs,
    /// The query that is to confirm an empty list is wrong too.
    SecondOpinion,
    /// A volume set shows no note of the secrets that its data needs.
    MountNotes,
    /// No live resource shows its `keep`.
    Keep,
    /// No live resource shows another owner's tag.
    Owners,
    /// An object hears of no other that names its resource.
    Rivals,
    /// Every command is told that it may delete data.
    DataFlag,
    /// A chart reports no draws.
    Draws,
    /// Printed manifests lose the marks on their generated values.
    Marks,
    /// The dry run of a PUT that merges looks as if it replaced.
    ReadBack,
    /// A gateway's 404 looks like the API's.
    Gateway,
    /// The operator is not told that the brake holds a delete.
    Brake,
}

/// The server's response, as the blindfolded core gets it.
pub fn answer(blindfold: Option<Blindfold>, server: &mut Server, actor: &Actor, request: &Request) -> Response {
    let is_search = request.paged && !request.path.contains("/secret") && !request.path.ends_with("/deployment");
    let (status, mut body) = match blindfold {
        Some(Blindfold::Lock) => server.handle(&with_own_lock(request, actor)),
        Some(Blindfold::Needs) if is_search => (200, json!({"items": []})),
        Some(Blindfold::ReadBack) if request.method == Method::Put && request.path.ends_with("?dryRun=true") => {
            let link = request.path.trim_end_matches("?dryRun=true");
            if server.resources.contains_key(link) {
                (200, without_data(&server.completed(link, body_of(request))))
            } else {
                refusal(404, "not found")
            }
        }
        _ => server.handle(request),
    };
    let hide = |resource: &mut Value| {
        let is_foreign = actor.is_stranger_to(resource);
        let Some(Value::Object(tags)) = resource.get_mut("tags") else { return };
        tags.retain(|key, _| match blindfold {
            Some(Blindfold::Keep) => key != RESOURCE_POLICY,
            Some(Blindfold::Owners) => !is_foreign || key != OWNER && key != HELM_RELEASE,
            Some(Blindfold::MountNotes) => !key.starts_with(MOUNTED_WITH),
            _ => true,
        });
    };
    match body.get_mut("items") {
        Some(Value::Array(items)) => {
            for item in items {
                hide(item);
            }
        }
        _ if blindfold.is_some() => hide(&mut body),
        _ => {}
    }
    (status, body)
}

fn with_own_lock(request: &Request, actor: &Actor) -> Request {
    let rename = |text: &str| text.replace("aileron-lock-", &format!("aileron-lock-{}-", actor.began));
    let body = request.body.as_deref().map(rename);
    Request { path: rename(&request.path), body, ..request.clone() }
}
