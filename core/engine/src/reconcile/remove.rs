//! Deleting a resource, behind every guard.

use aileron_model::Object;
use aileron_model::kind::{KINDS, Scope};
use aileron_model::link::{ResourceId, collection_path};
use serde_json::Value;

use super::api::{Method, Request, Stop};
use super::{Attempt, Failure, Goal, Verdict};
use crate::problem::first_few;
use crate::tags::{self, Owner};

impl Attempt<'_, '_> {
    pub(super) fn remove(&mut self) -> Result<Verdict, Stop> {
        let task = self.task;
        let id = &task.resource.id;
        if tags::is_kept(&task.resource.fields).map_err(Failure::from)? {
            return Ok(Verdict::Kept("its resource policy is `keep`".to_owned()));
        }
        if !id.kind.deletable {
            return Ok(Verdict::Kept("the API cannot delete this kind".to_owned()));
        }
        let live = self.api.get(id.path())?;
        if self.memory.deleting.is_some() {
            return Ok(self.progress(live.as_ref()));
        }
        let Some(live) = live else { return Ok(Verdict::Absent) };
        if let Some(reason) = self.reason_to_keep(&live)? {
            return Ok(Verdict::Kept(reason));
        }
        if task.preview {
            return Ok(Verdict::Deleted);
        }
        let answer = self.api.send(Request::new(Method::Delete, id.path(), None))?;
        match answer.status {
            // What depended on it is still on its way out.
            409 => return Ok(self.wait(answer.message())),
            // A resource that is already being deleted can be read but not deleted.
            404 => {}
            _ => drop(answer.accepted()?),
        }
        self.memory.deleting = Some(server_id(&live));
        let live = self.api.get(id.path())?;
        Ok(self.progress(live.as_ref()))
    }

    /// A resource of the same name with another `id` is a new one, and not ours to delete.
    fn progress(&self, live: Option<&Object>) -> Verdict {
        if live.map(server_id) == self.memory.deleting { self.wait("it is being deleted") } else { Verdict::Deleted }
    }

    fn reason_to_keep(&mut self, live: &Object) -> Result<Option<String>, Stop> {
        let task = self.task;
        let reason = if tags::is_kept(live).map_err(Failure::from)? {
            "the live resource has the resource policy `keep`"
        } else if is_built_in(live) {
            "it is built in"
        } else if tags::get(live, tags::PROTECTED).is_some_and(|tag| tag == true || tag == "true") {
            "it is tagged `cpln/protected`"
        } else if task.goal == Goal::Pruned && !task.is_ours(live) {
            "nothing proves that it is ours"
        } else {
            return match task.other_owner(live) {
                Some(other) if !task.take_over => Err(Failure::OtherOwner(other).into()),
                _ if task.resource.id.kind.cascades => self.reason_to_keep_contents(),
                _ => Ok(None),
            };
        };
        Ok(Some(reason.to_owned()))
    }

    /// Whatever was meant to go has gone before its GVC, so anything still inside must stay.
    fn reason_to_keep_contents(&mut self) -> Result<Option<String>, Stop> {
        let gvc = &self.task.resource.id;
        let (mut names, mut all_kept) = (Vec::new(), true);
        for kind in KINDS.iter().filter(|kind| kind.scope == Scope::Gvc) {
            for item in self.api.list(collection_path(kind, &gvc.org, Some(&gvc.name)))? {
                let name = item["name"].as_str().unwrap_or_default().to_owned();
                let id = ResourceId { kind, org: gvc.org.clone(), gvc: Some(gvc.name.clone()), name };
                if !self.task.assumed_gone.contains(&id.path()) {
                    all_kept &= item.as_object().is_some_and(|item| tags::is_kept(item) == Ok(true));
                    names.push(id.to_string());
                }
            }
        }
        let contents = first_few(&names);
        match names.is_empty() {
            true => Ok(None),
            // An object can wait for its GVC to empty, where a command has to end.
            false if matches!(self.task.owner, Some(Owner::Object { .. })) => Err(Failure::Occupied(contents).into()),
            false if all_kept || self.task.goal == Goal::Pruned => Ok(Some(format!("it still holds {contents}"))),
            false => Err(Failure::Occupied(contents).into()),
        }
    }
}

fn server_id(live: &Object) -> String {
    live.get("id").and_then(Value::as_str).unwrap_or_default().to_owned()
}

/// The platform's own policies and groups, and every location that is not the user's own cluster.
fn is_built_in(live: &Object) -> bool {
    let has = |key: &str, value: &str| live.get(key).is_some_and(|it| it == value);
    has("origin", "builtin") || has("kind", "location") && !has("provider", "byok")
}
