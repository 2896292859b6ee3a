//! Making a resource match its manifest: read, compare, ask the server, and only then write.

use aileron_manifest::canonical::canonical;
use aileron_manifest::change::{Change, Side};
use aileron_manifest::diff::diff;
use aileron_manifest::modes::Management;
use aileron_manifest::resource::{is_built_in, object_at, precondition};
use aileron_manifest::{owner, tags};
use aileron_model::Object;
use aileron_protocol::api::{Method, Request};
use serde_json::{Value, json};

use super::predict::{Prediction, Write, is_dropped, paths, top_key};
use super::request_body::request_body;
use super::{Adoption, Attempt, Failure, Verdict};
use crate::api::{Answer, retag};
use crate::rotation::{self, Rotation};

/// How often a write may lose a race with another writer before it gives up.
const MOST_CONFLICTS: u32 = 6;

impl Attempt<'_> {
    pub(super) async fn write(&mut self) -> Result<Verdict, Failure> {
        if !self.task.is_unlisted || self.memory.create_conflicted {
            self.live = self.read_live().await?;
        }
        self.rotation = self.live.as_ref().and_then(Rotation::of);
        match self.live.clone() {
            Some(live) => self.update(&live).await,
            None => self.create().await,
        }
    }

    pub(super) async fn redeploy(&mut self) -> Result<Verdict, Failure> {
        let task = self.task;
        if task.management != Management::Full || task.rotations.is_empty() {
            return Ok(Verdict::Unchanged);
        }
        let live = self.api.get(task.resource.id.path()).await?;
        let Some(live) = live.filter(|live| task.is_ours(live) && task.other_owner(live).is_none()) else {
            return Ok(Verdict::Unchanged);
        };
        let mut body = self.live.insert(live.clone()).clone();
        self.note_rotations(&live, &mut body);
        if self.redeployed_for.is_empty() {
            return Ok(self.unwritten());
        }
        if task.preview { Ok(Verdict::Updated) } else { self.send_update(&live, body, Write::Marks).await }
    }

    async fn read_live(&mut self) -> Result<Option<Object>, Failure> {
        let (id, fields) = (&self.task.resource.id, &self.task.resource.fields);
        let revealed = self.api.send(Request::reveal(id)).await?;
        if revealed.status != 403 || !id.kind.has_secret_data {
            return revealed.resource();
        }
        let live = self.api.get(id.path()).await?;
        self.data_unseen = live.is_some();
        if self.data_unseen {
            self.warnings.push(
                "the token may not reveal it, so its data counts as changed, and no reader is redeployed".to_owned(),
            );
            let is_generated = tags::get(fields, tags::GENERATED).is_some() || !self.task.observed.is_empty();
            // Without the live data, neither ignored keys, absent data nor generated values could be kept as they are.
            if tags::get(fields, tags::IGNORE_FIELDS).is_some()
                || fields.get("data").is_none_or(Value::is_null)
                || is_generated && !self.task.regenerates && !self.task.preview
            {
                revealed.accepted()?;
            }
        }
        Ok(live)
    }

    async fn create(&mut self) -> Result<Verdict, Failure> {
        let id = &self.task.resource.id;
        if !id.kind.creatable {
            return Err(Failure::NotCreatable);
        }
        let mut body = request_body(self.task, None)?;
        if id.kind.has_secret_data && !body.contains_key("data") {
            return Err(Failure::NoData);
        }
        let mut shown = body.clone();
        if let Some(own) = object_at(&mut shown, "tags") {
            own.retain(|key, _| key != tags::UNSAVED && (key != tags::HELM_RELEASE || self.task.owner.is_none()));
        }
        shown.retain(|key, value| !matches!(key.as_str(), "kind" | "name") && *value != json!({}));
        self.changes = diff(&Object::new(), &shown, id);
        self.rotation = id.kind.has_secret_data.then_some(Rotation::Created);
        set_tag(&mut body, tags::DEPLOYED_WITH, rotation::next_tag(&self.task.rotations, &Object::new(), false));
        if self.task.preview {
            return Ok(Verdict::Created);
        }
        // POST, where PUT would overwrite a resource that someone made since we looked.
        let request = Request::new(Method::Post, id.collection_path(), Some(body.into()));
        let answer = self.api.send(Request { returns_once: id.kind.returned_once.is_some(), ..request }).await?;
        if answer.is_not_found()
            && let Some(gvc) = id.parent()
            && self.api.get(gvc.path()).await?.is_none()
        {
            return Err(Failure::NoGvc(gvc.name));
        }
        if answer.status == 409 {
            self.memory.create_conflicted = true;
            return self.conflict(&answer);
        }
        let is_created = answer.status == 201;
        let created = Value::from(answer.accepted()?.unwrap_or_default());
        if !is_created && created["name"] != id.name && self.api.get(id.path()).await?.is_none() {
            return Err(Failure::Garbled);
        }
        self.returned_once = id.kind.returned_once.and_then(|pointer| created.pointer(pointer)).cloned();
        if id.kind.returned_once.is_some() && self.returned_once.is_none() {
            return Err(Failure::OutputLost(id.kind.returned_once_field()));
        }
        Ok(Verdict::Created)
    }

    async fn update(&mut self, live: &Object) -> Result<Verdict, Failure> {
        let task = self.task;
        let other_owner = task.other_owner(live).filter(|_| !task.take_over);
        let adoption = if task.adopts(live) && !task.take_over { task.adoption } else { Adoption::Any };
        if let (Some(other), Some(_)) = (&other_owner, &task.owner) {
            return Err(Failure::OtherOwner(other.clone()));
        }
        if adoption == Adoption::Never {
            return Err(Failure::Unowned);
        }
        let is_unsaved = tags::get(live, tags::UNSAVED).is_some();
        if is_unsaved && !task.has_output {
            return Err(Failure::OutputLost(task.resource.id.kind.returned_once_field()));
        }
        if task.management == Management::CreateOnly && !is_unsaved {
            return Ok(self.unwritten());
        }

        let mut body = request_body(task, Some(live))?;
        self.changes = self.compare(live, &body);
        let is_only_marks = |changes: &[Change]| changes.iter().all(|change| self.mark_in(change).is_some());
        let mut write = Write::Marks;
        if !is_only_marks(&self.changes) {
            let is_permitted = other_owner.is_none() && adoption == Adoption::Any;
            let Prediction { changes, write: needed } = match self.predict(live, &body, is_permitted).await {
                // A dry run loses no race, so the resource is being deleted. It is created once it has gone.
                Err(Failure::Refused { status: 409, message }) if is_permitted && !task.preview => {
                    return Ok(self.wait(message));
                }
                prediction => prediction?,
            };
            if changes.iter().any(|change| self.mark_in(change).is_none()) {
                write = needed;
            }
            self.changes = changes;
        }
        if let Some(failure) = self.immutable_change() {
            return Err(failure);
        }
        // A write for no owner may find another's resource as it wants it, but may not change it.
        if let Some(other) = other_owner {
            return if self.changes.is_empty() { Ok(self.unwritten()) } else { Err(Failure::OtherOwner(other)) };
        }
        let unset: Vec<&Change> =
            self.changes.iter().filter(|change| is_dropped(change, &body, task.resource.id.kind)).collect();
        match adoption {
            Adoption::IfEqual if write != Write::Marks => return Err(Failure::Differs),
            Adoption::IfNothingIsUnset if !unset.is_empty() => return Err(Failure::WouldUnset(paths(unset))),
            _ => self.is_adopted = task.adopts(live),
        }
        self.note_rotations(live, &mut body);
        if self.changes.is_empty() && self.redeployed_for.is_empty() {
            return Ok(self.unwritten());
        }
        if task.preview { Ok(Verdict::Updated) } else { self.send_update(live, body, write).await }
    }

    /// Gives the body the tags that get a changed secret to its readers.
    fn note_rotations(&mut self, live: &Object, body: &mut Object) {
        let (task, now) = (self.task, self.api.host.now());
        let changes_data = self.changes.iter().any(|change| top_key(change) == "data");
        if task.resource.id.kind.has_secret_data && changes_data && !self.data_unseen {
            let time = Rotation::next_time(live, now);
            self.rotation = Some(Rotation::At(time));
            set_tag(body, tags::DATA_CHANGED, Some(Rotation::tag(time)));
        }
        if self.changes.is_empty() {
            self.redeployed_for =
                rotation::overdue(&task.rotations, live, now).into_iter().map(str::to_owned).collect();
        }
        set_tag(body, tags::DEPLOYED_WITH, rotation::next_tag(&task.rotations, live, self.changes.is_empty()));
    }

    /// A write whose reply was lost looks like someone else's, and leaves nothing to do.
    fn unwritten(&self) -> Verdict {
        match (self.memory.create_conflicted, self.memory.update_conflicted) {
            (true, _) => Verdict::Created,
            (_, true) => Verdict::Updated,
            _ => Verdict::Unchanged,
        }
    }

    /// Each carries a precondition, which locks out a write since our read, whose ignored fields or tags we would undo.
    async fn send_update(&mut self, live: &Object, mut body: Object, write: Write) -> Result<Verdict, Failure> {
        if let Some(verdict) = self.unmount(live, &body).await? {
            return Ok(verdict);
        }
        let id = &self.task.resource.id;
        let request = match write {
            Write::Marks => {
                let marks = self.changes.iter().filter_map(|change| self.mark_in(change));
                let mut marks: Object = marks.map(|key| (key.to_owned(), json!(tags::get(&body, key)))).collect();
                marks.extend(self.task.owner.iter().flat_map(owner::Owner::marks));
                for key in [tags::INHERITED_KEEP, tags::DEPLOYED_WITH] {
                    marks.extend(tags::get(&body, key).map(|value| (key.to_owned(), value.clone())));
                }
                retag(id, live, marks.into())
            }
            Write::Put => {
                body.extend(precondition(live));
                Request::new(Method::Put, id.path(), Some(body.clone().into()))
            }
            Write::Patch => Request::new(Method::Patch, id.path(), Some(self.replacing_patch(live, &body).into())),
        };
        let answer = self.api.send(request).await?;
        if answer.status == 409 {
            self.memory.update_conflicted = true;
            return self.conflict(&answer);
        }
        let replied = answer.stored()?;
        // The dry run of a PUT has shown both that the API is there, and what it stores.
        if write != Write::Put {
            self.confirm_written(live, &body, replied).await?;
        }
        Ok(Verdict::Updated)
    }

    async fn confirm_written(&mut self, live: &Object, body: &Object, replied: Option<Object>) -> Result<(), Failure> {
        let id = &self.task.resource.id;
        let dropped: Vec<Change> =
            self.changes.iter().filter(|change| is_dropped(change, body, id.kind)).cloned().collect();
        let needs_data = id.kind.has_secret_data && !dropped.is_empty() && !self.data_unseen;
        let stored = match replied {
            Some(stored) if !needs_data => stored,
            _ if needs_data => self.api.send(Request::reveal(id)).await?.resource()?.ok_or(Failure::Vanished)?,
            _ => self.api.get(id.path()).await?.ok_or(Failure::Vanished)?,
        };
        if live.get("version").is_some_and(|version| stored.get("version") == Some(version)) && dropped.is_empty() {
            return Err(Failure::Garbled);
        }
        let kept = self.not_made(&dropped, live, &stored);
        if kept.is_empty() { Ok(()) } else { Err(Failure::NotRemoved(paths(&kept))) }
    }

    pub(super) fn compare(&self, live: &Object, wanted: &Object) -> Vec<Change> {
        let resource = &self.task.resource;
        let [before, after] = [live, wanted].map(|side| {
            let mut form = canonical(side, &resource.id);
            if let Some(own) = object_at(&mut form, "tags") {
                own.retain(|key, _| self.tag_counts(key, live));
            }
            form
        });
        diff(&before, &after, &resource.id)
    }

    /// The tag, if all that changes is what Aileron notes on a resource, and not what the resource is.
    fn mark_in<'c>(&self, change: &'c Change) -> Option<&'c str> {
        let [parent, key] = &change.path.0[..] else { return None };
        let is_owners = |key: &str| owner::MARKS.contains(&key) || tags::RESOURCE_POLICIES.contains(&key);
        let is_mark = |key: &&str| *key == tags::UNSAVED || self.task.owner.is_some() && is_owners(key);
        key.name().filter(is_mark).filter(|_| parent.name() == Some("tags"))
    }

    /// Whether a difference in this tag is worth a write.
    fn tag_counts(&self, key: &str, live: &Object) -> bool {
        let task = self.task;
        let is_written = || !tags::is_bookkeeping(key) || tags::get(&task.resource.fields, key).is_some();
        let Some(owner) = &task.owner else { return is_written() };
        // Any change restarts a workload, so adopting one writes nothing: its tags ride on its next update.
        let is_spared = !task.take_over && (task.resource.id.kind.has_deployments || is_built_in(live));
        if owner::MARKS.contains(&key) {
            let is_claim = key == tags::OWNER || task.take_over;
            is_claim && !is_spared && (!owner.owns(live) || task.other_owner(live).is_some())
        } else if tags::RESOURCE_POLICIES.contains(&key) {
            !is_spared || owner::is_marked(live) || owner.owns(live) || tags::get(live, key).is_some()
        } else {
            is_written()
        }
    }

    pub(super) fn immutable_change(&self) -> Option<Failure> {
        let change = self.changes.iter().find(|change| change.immutable)?;
        Some(Failure::Immutable(match (&change.before, &change.after) {
            (Side::Value(before), Side::Value(after)) => format!("`{}` (from {before} to {after})", change.path),
            _ => format!("`{}`", change.path),
        }))
    }

    fn conflict(&self, answer: &Answer) -> Result<Verdict, Failure> {
        if self.memory.waits >= MOST_CONFLICTS {
            return Err(Failure::Contended(answer.message()));
        }
        Ok(self.wait("it changed while being written"))
    }
}

fn set_tag(body: &mut Object, key: &str, value: Option<Value>) {
    if let Some(value) = value
        && let Some(own) = object_at(body, "tags")
    {
        own.insert(key.to_owned(), value);
    }
}
