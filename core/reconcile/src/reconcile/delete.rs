//! Deleting a resource, behind every guard that the resource itself shows. What others need is for
//! [`crate::retention`] to say, before this is asked to delete.

use aileron_manifest::owner::{self, Owner};
use aileron_manifest::resource::is_built_in;
use aileron_manifest::tags;
use aileron_manifest::tags::DELETE_DATA;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::kind::{KINDS, Scope};
use aileron_model::link::{ResourceId, collection_path};
use aileron_protocol::HostError;
use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use super::{Attempt, Failure, Goal, Verdict, retag};
use crate::retention;

impl Attempt<'_> {
    pub(super) async fn delete(&mut self) -> Result<Verdict, Failure> {
        let task = self.task;
        let id = &task.resource.id;
        if tags::is_kept(&task.resource.fields)? {
            // A run that failed may have recorded a `keep` that is not live. The record must then outlast this prune.
            if task.goal == Goal::Pruned {
                self.live = self.api.get(id.path()).await?;
            }
            return Ok(Verdict::Kept("its resource policy is `keep`".to_owned()));
        }
        if !id.kind.deletable {
            return Ok(Verdict::Kept("the API cannot delete this kind".to_owned()));
        }
        self.live = self.api.get(id.path()).await?;
        let live = self.live.clone();
        if self.memory.deleting.is_some() {
            return Ok(self.progress(live.as_ref()));
        }
        let Some(live) = live else {
            self.api.confirm_org(&id.org).await?;
            return Ok(Verdict::Absent);
        };
        if let Some(reason) = self.reason_to_keep(&live)? {
            return Ok(Verdict::Kept(reason));
        }
        if task.preview {
            return Ok(Verdict::Deleted);
        }
        if id.kind.cascades {
            self.refuse_if_occupied().await?;
        }
        if let Some(verdict) = self.unmount(&live, &Object::new()).await? {
            return Ok(verdict);
        }
        self.check_delete_limit().await?;
        let answer = self.api.send(Request::new(Method::Delete, id.path(), None)).await?;
        // What depended on it is still on its way out. An IP set's addresses stay bound for a while after that.
        if answer.status == 409 || answer.status == 400 && id.kind.held_by_target {
            return Ok(self.wait(answer.message()));
        }
        // A resource that is already being deleted can be read but not deleted.
        if !answer.is_not_found() {
            answer.accepted()?;
        }
        self.memory.deleting = Some(server_id(&live));
        let live = self.api.get(id.path()).await?;
        Ok(self.progress(live.as_ref()))
    }

    /// A delete counts once, however often it is tried. While any is held, all are: time alone releases nothing. The
    /// host counts no other until its next effect, which must be the delete.
    async fn check_delete_limit(&self) -> Result<(), Failure> {
        let Some(limit) = self.task.delete_limit else { return Ok(()) };
        let deletes = self.api.host.count_deletes().await.map_err(|HostError(cause)| Failure::Unreachable(cause))?;
        let is_allowed = deletes.is_counted || deletes.recent < limit && !deletes.is_any_held;
        if is_allowed { Ok(()) } else { Err(Failure::DeleteLimit) }
    }

    /// A resource of the same name with another `id` is a new one, and not ours to delete.
    fn progress(&self, live: Option<&Object>) -> Verdict {
        if live.map(server_id) == self.memory.deleting { self.wait("it is being deleted") } else { Verdict::Deleted }
    }

    fn reason_to_keep(&self, live: &Object) -> Result<Option<String>, Failure> {
        let task = self.task;
        let is_object = matches!(task.owner, Some(Owner::Object { .. }));
        let is_claimed = task.owner.as_ref().is_some_and(|owner| owner.owns(live)) || owner::is_marked(live);
        let reason = if tags::is_kept(live)? {
            "the live resource has the resource policy `keep`"
        } else if is_built_in(live) {
            "it is built in"
        } else if tags::is_protected(live) {
            "it is tagged `cpln/protected`"
        } else if task.goal == Goal::Pruned && !task.is_ours(live) {
            return Ok(Some(match task.other_owner(live) {
                Some(other) => format!("it belongs to {other}"),
                None => "nothing proves that it is ours".to_owned(),
            }));
        } else if let Some(other) = task.other_owner(live).filter(|_| task.goal == Goal::Pruned || !task.take_over) {
            if task.goal == Goal::Pruned && !is_object {
                return Ok(Some(format!("it belongs to {other}")));
            }
            return Err(Failure::OtherOwner(other));
        } else if task.goal == Goal::Pruned && !is_claimed && !task.take_over {
            if is_object {
                "it was adopted with no write, so another cluster may have adopted it too; `aileron delete` deletes it"
            } else {
                "it was adopted with no write, so someone else may have adopted it too; --take-over deletes it"
            }
        } else if task.resource.id.kind.stores_data && !task.deletes_data {
            return Ok(Some(match task.goal {
                _ if is_object => format!("it stores data, and its object lacked `{DELETE_DATA}: \"true\"`"),
                Goal::Pruned => "it stores data; --prune-volume-sets deletes it".to_owned(),
                _ => "it stores data; --delete-volume-sets deletes it".to_owned(),
            }));
        } else {
            return Ok(None);
        };
        Ok(Some(reason.to_owned()))
    }

    /// The server would delete all that is in it, so it must be seen to be empty twice, by a list and by a query.
    async fn refuse_if_occupied(&mut self) -> Result<(), Failure> {
        let (gvc, mut contents) = (&self.task.resource.id, Vec::new());
        for kind in KINDS.iter().filter(|kind| kind.scope == Scope::Gvc) {
            let collection = collection_path(kind, &gvc.org, Some(&gvc.name));
            for request in [Request::list(collection.clone()), Request::query(&collection, Vec::new())] {
                for item in self.api.send(request).await?.items()? {
                    let name = item["name"].as_str().unwrap_or_default().to_owned();
                    let id = ResourceId { kind, org: gvc.org.clone(), gvc: Some(gvc.name.clone()), name };
                    if !aileron_manifest::release_names::is_lock(&id.name) {
                        contents.push(id);
                    }
                }
                if !contents.is_empty() {
                    return Err(Failure::Occupied(first_few(&contents)));
                }
            }
        }
        Ok(())
    }

    /// Before a workload becomes `next`. Once it no longer mounts a volume set, nothing else says which passwords that
    /// data was made with. A verdict means that it has to wait.
    pub(super) async fn unmount(&mut self, live: &Object, next: &Object) -> Result<Option<Verdict>, Failure> {
        let id = &self.task.resource.id;
        let ((volume_sets, secrets), (still_mounted, _)) = (retention::mounts(id, live), retention::mounts(id, next));
        for volume_set in volume_sets.iter().filter(|mounted| !secrets.is_empty() && !still_mounted.contains(mounted)) {
            match self.note_secrets(volume_set, &secrets).await {
                Err(Failure::Refused { status: 409, message }) => return Ok(Some(self.wait(message))),
                Err(Failure::Refused { status: 403, .. }) => {
                    self.warnings.push(format!("the token may not note on {volume_set} which secrets its data needs"));
                }
                noted => noted?,
            }
        }
        Ok(None)
    }

    async fn note_secrets(&mut self, volume_set: &ResourceId, secrets: &[ResourceId]) -> Result<(), Failure> {
        let Some(stored) = self.api.get(volume_set.path()).await? else { return Ok(()) };
        let noted = retention::noted_secrets(volume_set, &stored);
        let keys = (1..).map(|number| format!("{}{number}", tags::MOUNTED_WITH));
        let free_keys = keys.filter(|key| tags::get(&stored, key).is_none());
        let links = secrets.iter().filter(|secret| !noted.contains(secret)).map(|secret| json!(secret.path()));
        let notes: Object = free_keys.zip(links).collect();
        if !notes.is_empty() {
            self.api.send(retag(volume_set, &stored, notes.into())).await?.accepted()?;
        }
        Ok(())
    }
}

fn server_id(live: &Object) -> String {
    live.get("id").and_then(Value::as_str).unwrap_or_default().to_owned()
}
