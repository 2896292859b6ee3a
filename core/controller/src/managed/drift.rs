//! A change that something else made, where it is not simply to be corrected.

use aileron_manifest::change::Change;
use aileron_manifest::modes::Drift;
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{tags, tidy};
use aileron_model::Object;
use aileron_protocol::operator::Action;
use aileron_reconcile::reconcile::{Goal, Task, Verdict};
use serde_json::{Value, json};

use super::Pass;
use super::sync::{SyncError, field_names};
use crate::meta::MEMBER_OF;
use crate::status::{Report, State};

impl Pass<'_> {
    /// The live resource, drifted or not, or `None` if it is to be written all the same.
    pub(super) async fn tolerate(&mut self, resource: &Resource, revision: &str) -> Result<Option<Object>, SyncError> {
        // A Release would undo the edit of its member.
        let is_member = self.managed.meta().annotations.get(MEMBER_OF).is_some();
        let (id, is_pulled) = (&resource.id, self.managed.modes.drift() == Drift::Pull && !is_member);
        let task = Task { preview: true, adoption: self.adoption(), ..self.task(resource.clone(), Goal::Present) };
        let outcome = self.run(&task).await;
        // Without it, the next look would take the drift for an edit, and write.
        self.record.revision = Some(revision.to_owned());
        let outcome = outcome?;
        let Some(live) = outcome.live else {
            let message = "something else has deleted it; edit the object to create it again";
            let deleted = SyncError::Report(Report::new(State::Contested, "Drifted", message));
            return if is_pulled { Ok(None) } else { Err(deleted) };
        };
        // A claim or a `keep` that is not live yet is nobody's edit.
        let is_mark = |change: &Change| match &change.path.0[..] {
            [_, key] => key.name().is_some_and(|key| key == tags::OWNER || tags::RESOURCE_POLICIES.contains(&key)),
            _ => false,
        };
        if outcome.verdict == Verdict::Updated && outcome.changes.iter().all(is_mark) {
            return Ok(None);
        }
        let drift = (outcome.verdict == Verdict::Updated).then(|| field_names(&outcome.changes));
        self.record.remember(id, &live, Some(revision.to_owned()));
        match &drift {
            // Whoever may read the Secret may not be meant to see what was typed into the console.
            Some(fields) if is_pulled && !id.kind.has_secret_data => {
                self.event(false, "DriftPulled", format!("took {fields} of {} into the object", id.path()));
                self.pulled = Some(Action::Edit(self.edit_towards(&live, resource, &outcome.changes).to_string()));
            }
            Some(fields) if drift != self.record.drift => {
                self.event(true, "Drifted", format!("{fields} of {} differ", id.path()))
            }
            _ => {}
        }
        self.record.drift = drift;
        Ok(Some(live))
    }

    /// A JSON patch that replaces the top-level fields in which they differ, unless the object has been edited since.
    fn edit_towards(&self, live: &Object, resource: &Resource, changes: &[Change]) -> Value {
        let (object, mut fields) =
            (&self.managed.object, tidy::fields_of(live, &resource.id, tidy::KeepFields::Nothing));
        if let Some(own) = object_at(&mut fields, "tags") {
            let is_not_the_consoles = |key: &str| tags::looks_like_directive(key) || tags::is_bookkeeping(key);
            own.retain(|key, _| !is_not_the_consoles(key));
            let written = object["tags"].as_object().into_iter().flatten().filter(|(key, _)| is_not_the_consoles(key));
            own.extend(written.map(|(key, value)| (key.clone(), value.clone())));
        }
        let mut keys: Vec<&str> = changes.iter().filter_map(|change| change.path.0.first()?.name()).collect();
        keys.dedup();
        let replace = |key: &str| {
            let path = format!("/{}", key.replace('~', "~0").replace('/', "~1"));
            match fields.get(key) {
                Some(value) => Some(json!({"op": "add", "path": path, "value": value})),
                None => object.get(key).map(|_| json!({"op": "remove", "path": path})),
            }
        };
        let guard = json!({"op": "test", "path": "/metadata/generation", "value": self.managed.generation()});
        [guard].into_iter().chain(keys.into_iter().filter_map(replace)).collect()
    }
}
