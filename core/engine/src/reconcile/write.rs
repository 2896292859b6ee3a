//! Making a resource match its manifest: read, compare, ask the server, and only then write.

use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::Shape;
use serde_json::{Value, json};

use super::api::{Answer, Method, Request, Stop};
use super::request_body::request_body;
use super::{Attempt, Failure, Verdict};
use crate::canonical::canonical;
use crate::diff::{Change, Side, diff};
use crate::modes::Management;
use crate::resource::object_at;
use crate::tags::{self, Owner};

/// How often a write may lose a race with another writer before it gives up.
const MOST_CONFLICTS: u32 = 6;

impl Attempt<'_, '_> {
    pub(super) fn write(&mut self) -> Result<Verdict, Stop> {
        self.live = self.read_live()?;
        match self.live.clone() {
            Some(live) => self.update(&live),
            None => self.create(),
        }
    }

    fn read_live(&mut self) -> Result<Option<Object>, Stop> {
        let id = &self.task.resource.id;
        if id.kind.has_secret_data {
            let revealed = self.api.send(Request::new(Method::Get, format!("{}/-reveal", id.path()), None))?;
            if revealed.status != 403 {
                return Ok(revealed.resource()?);
            }
            let live = self.api.get(id.path())?;
            self.data_unseen = live.is_some();
            if self.data_unseen {
                self.warnings.push("the token may not reveal it, so its data counts as changed".to_owned());
                // Without the live data, neither ignored keys nor absent data could be kept as they are.
                let fields = &self.task.resource.fields;
                if tags::get(fields, tags::IGNORE_FIELDS).is_some() || fields.get("data").is_none_or(Value::is_null) {
                    revealed.accepted()?;
                }
            }
            return Ok(live);
        }
        self.api.get(id.path())
    }

    fn create(&mut self) -> Result<Verdict, Stop> {
        let id = &self.task.resource.id;
        if !id.kind.creatable {
            return Err(Failure::NotCreatable.into());
        }
        let body = request_body(self.task, None)?;
        if id.kind.has_secret_data && !body.contains_key("data") {
            return Err(Failure::NoData.into());
        }
        let mut shown = body.clone();
        shown.retain(|key, value| !matches!(key.as_str(), "kind" | "name") && *value != json!({}));
        self.changes = diff(&Object::new(), &shown, id.kind);
        if self.task.preview {
            return Ok(Verdict::Created);
        }
        // POST, where PUT would overwrite a resource that someone made since we looked.
        let request = Request::new(Method::Post, id.collection_path(), Some(body.into()));
        let answer = self.api.send(Request { returns_once: id.kind.returned_once.is_some(), ..request })?;
        if let (true, Some(gvc)) = (answer.is_not_found(), id.parent())
            && self.api.get(gvc.path())?.is_none()
        {
            return Err(Failure::NoGvc(gvc.name).into());
        }
        if answer.status == 409 {
            self.memory.create_conflicted = true;
            return self.conflict(&answer);
        }
        let created = Value::from(answer.accepted()?.unwrap_or_default());
        self.returned_once = id.kind.returned_once.and_then(|pointer| created.pointer(pointer)).cloned();
        self.created()
    }

    fn created(&self) -> Result<Verdict, Stop> {
        let kind = self.task.resource.id.kind;
        match (kind.returned_once, &self.returned_once) {
            (Some(_), None) => Err(Failure::OutputLost(kind.returned_once_field()).into()),
            _ => Ok(Verdict::Created),
        }
    }

    fn update(&mut self, live: &Object) -> Result<Verdict, Stop> {
        let task = self.task;
        let other_owner = task.other_owner(live);
        // A chart's names are not its user's choice, so it adopts nothing unasked.
        if matches!(task.owner, Some(Owner::Helm { .. }))
            && !task.take_over
            && (other_owner.is_some() || !task.is_ours(live))
        {
            let other = other_owner.filter(|_| tags::get(live, tags::HELM_RELEASE).is_none() || task.is_ours(live));
            let release = tags::get(live, tags::HELM_RELEASE).map(|record| format!("the release recorded in {record}"));
            return Err(Failure::NotInRelease(other.or(release).unwrap_or("no release".to_owned())).into());
        }
        if let (Some(other), Some(_), false) = (&other_owner, &task.owner, task.take_over) {
            return Err(Failure::OtherOwner(other.clone()).into());
        }
        if !task.adopt && !task.take_over && !task.is_ours(live) && tags::get(live, tags::OWNER).is_none() {
            return Err(Failure::Unowned.into());
        }
        if task.management == Management::CreateOnly {
            return if self.memory.create_conflicted { self.created() } else { Ok(Verdict::Unchanged) };
        }
        let mut body = request_body(task, Some(live))?;
        self.changes = self.compare(live, &body);
        let mut lingering_tags = Object::new();
        if !self.changes.is_empty() {
            match self.dry_run(&body, live)? {
                Ok(Some(mut stored)) => {
                    lingering_tags = self.take_lingering_tags(&mut stored, &body)?;
                    self.changes = self.compare(live, &stored);
                }
                Ok(None) => {}
                Err(failure) => return Err(self.immutable_change().unwrap_or(failure).into()),
            }
        }
        if let Some(failure) = self.immutable_change() {
            return Err(failure.into());
        }
        if self.changes.is_empty() {
            return Ok(match (self.memory.create_conflicted, self.memory.update_conflicted) {
                (true, _) => self.created()?,
                (_, true) => Verdict::Updated,
                _ => Verdict::Unchanged,
            });
        }
        if let (Some(other), None) = (other_owner, &task.owner) {
            self.warnings.push(format!("it belongs to {other}, which may undo this change"));
        }
        if task.preview {
            return Ok(Verdict::Updated);
        }
        // These lock out a write since our read, whose ignored fields or owner tag we would undo. A resource that was
        // deleted and made again may well have the same version.
        body.extend(["id", "version"].into_iter().filter_map(|key| Some((key.to_owned(), live.get(key)?.clone()))));
        let path = task.resource.id.path();
        let answer = self.api.send(Request::new(Method::Put, path.clone(), Some(body.into())))?;
        if answer.status == 409 {
            self.memory.update_conflicted = true;
            return self.conflict(&answer);
        }
        answer.accepted()?;
        if !lingering_tags.is_empty() {
            self.api.send(Request::new(Method::Patch, path, Some(json!({ "tags": lingering_tags }))))?.accepted()?;
        }
        Ok(Verdict::Updated)
    }

    /// What the server would store for `body`. `None` if it won't say, which leaves our own comparison standing.
    fn dry_run(&mut self, body: &Object, live: &Object) -> Result<Result<Option<Object>, Failure>, Stop> {
        let id = &self.task.resource.id;
        let request = Request::new(Method::Put, format!("{}?dryRun=true", id.path()), Some(body.clone().into()));
        let answer = self.api.send(request)?;
        if answer.status == 403 && self.task.preview {
            let warning = "the token may not try a dry run, so defaults that Aileron doesn't know show as changes";
            self.warnings.push(warning.to_owned());
            return Ok(Ok(None));
        }
        let mut stored = answer.accepted().map(|stored| stored.filter(|stored| stored.contains_key("name")));
        if let (Ok(Some(stored)), true) = (&mut stored, id.kind.has_secret_data) {
            stored.extend(self.secret_data_as_stored(body, live).map(|data| ("data".to_owned(), data)));
        }
        Ok(stored)
    }

    /// Whether a PUT drops the tags that it omits is unverified. Those that a dry run shows surviving are taken out of
    /// `stored`, and returned as the nulls of a PATCH.
    fn take_lingering_tags(&mut self, stored: &mut Object, body: &Object) -> Result<Object, Stop> {
        let omitted = tags::of(stored).filter(|(key, _)| tags::get(body, key).is_none() && tags::is_removable(key));
        let mut nulls: Object = omitted.map(|(key, _)| (key.clone(), Value::Null)).collect();
        if !nulls.is_empty() {
            // A tag that a new resource would get as well is a default, and removing it would never end.
            let id = ResourceId { name: "aileron-dry-run".to_owned(), ..self.task.resource.id.clone() };
            let mut twin = body.clone();
            twin.insert("name".to_owned(), id.name.as_str().into());
            let request = Request::new(Method::Put, format!("{}?dryRun=true", id.path()), Some(twin.into()));
            let fresh = self.api.send(request)?.accepted().ok().flatten().unwrap_or_default();
            nulls.retain(|key, _| tags::get(&fresh, key).is_none());
        }
        object_at(stored, "tags").into_iter().for_each(|own| own.retain(|key, _| !nulls.contains_key(key)));
        Ok(nulls)
    }

    /// A dry run does not reveal data. So a live key that neither the manifest nor our schema has is taken to be a
    /// default of the server's, except in a dictionary, whose keys are all the user's.
    fn secret_data_as_stored(&self, body: &Object, live: &Object) -> Option<Value> {
        let mut data = body.get("data")?.clone();
        let schema = self.task.resource.id.kind.schema().child("data", body);
        if let (Value::Object(keys), Some(Value::Object(live_keys)), Shape::Object(_)) =
            (&mut data, live.get("data").filter(|_| live.get("type") == body.get("type")), &schema.shape)
        {
            for (key, value) in live_keys.iter().filter(|(key, _)| schema.known(key).is_none()) {
                keys.entry(key).or_insert_with(|| value.clone());
            }
        }
        Some(data)
    }

    fn compare(&self, live: &Object, wanted: &Object) -> Vec<Change> {
        let resource = &self.task.resource;
        let [before, after] = [live, wanted].map(|side| {
            let mut form = canonical(side, &resource.id);
            if let Some(own) = object_at(&mut form, "tags") {
                own.retain(|key, _| self.tag_counts(key, live));
            }
            form
        });
        diff(&before, &after, resource.id.kind)
    }

    /// Whether a difference in this tag is worth a write.
    fn tag_counts(&self, key: &str, live: &Object) -> bool {
        match (key, &self.task.owner) {
            // An object records what it owns and keeps, so its marks only ride on writes that are needed anyway.
            (tags::OWNER, Some(Owner::Object { .. })) => self.task.take_over,
            (_, Some(Owner::Object { .. })) if tags::RESOURCE_POLICIES.contains(&key) => tags::get(live, key).is_some(),
            // It names a revision, and an earlier one proves as much.
            (tags::HELM_RELEASE, Some(owner @ Owner::Helm { .. })) => !owner.owns(live),
            _ => !tags::is_bookkeeping(key) || tags::get(&self.task.resource.fields, key).is_some(),
        }
    }

    fn immutable_change(&self) -> Option<Failure> {
        let change = self.changes.iter().find(|change| change.immutable)?;
        Some(Failure::Immutable(match (&change.before, &change.after) {
            (Side::Value(before), Side::Value(after)) => format!("`{}` (from {before} to {after})", change.path),
            _ => format!("`{}`", change.path),
        }))
    }

    fn conflict(&self, answer: &Answer) -> Result<Verdict, Stop> {
        if self.memory.waits >= MOST_CONFLICTS {
            return Err(Failure::Contended(answer.message()).into());
        }
        Ok(self.wait("it changed while being written"))
    }
}
