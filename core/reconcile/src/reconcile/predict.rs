//! What an update would change, and which request makes it so.
//!
//! A live field that the manifest lacks is either a default or was dropped, and a server whose PUT merges keeps both.
//! The dry run of a PATCH that replaces tells them apart. It is only asked for once a PUT is seen to merge.

use std::collections::BTreeSet;

use aileron_manifest::change::{Change, Side};
use aileron_manifest::resource::precondition;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::path::Step;
use aileron_model::schema::{Field, Shape};
use aileron_protocol::api::{Method, Request};
use serde_json::Value;

use super::{Adoption, Attempt, Failure};

/// How an update is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    /// A PATCH of the few tags that Aileron notes on a resource.
    Marks,
    Put,
    /// A PATCH that replaces each top-level field that differs.
    Patch,
}

/// What the server would store, `None` if it does not say, or its refusal.
type DryRun = Result<Option<Object>, Failure>;

pub(super) struct Prediction {
    pub changes: Vec<Change>,
    pub write: Write,
}

impl Attempt<'_> {
    /// `is_permitted` says that no difference would be a reason to refuse the write.
    pub async fn predict(&mut self, live: &Object, body: &Object, is_permitted: bool) -> Result<Prediction, Failure> {
        let (task, wanted) = (self.task, self.changes.clone());
        let kind = task.resource.id.kind;
        let is_about_to_write = is_permitted && (!task.preview || task.follows_write);
        if !kind.honours_dry_run && !is_about_to_write {
            return Ok(self.without_server(body));
        }
        let stored = match self.dry_run(Method::Put, body, body, live).await? {
            Ok(Some(stored)) => stored,
            Ok(None) => return Ok(Prediction { changes: wanted, write: Write::Patch }),
            Err(Failure::Refused { status: 403, .. }) if task.preview => {
                let warning = "the token may not try a dry run, so defaults that Aileron doesn't know show as changes";
                self.warnings.push(warning.to_owned());
                return Ok(Prediction { changes: wanted, write: Write::Patch });
            }
            Err(Failure::Refused { status: 409, .. }) if task.preview => {
                self.warnings.push("it seems to be being deleted, and is then created again".to_owned());
                return Ok(Prediction { changes: wanted, write: Write::Patch });
            }
            Err(failure) => return Err(self.immutable_change().unwrap_or(failure)),
        };
        let mut changes = self.compare(live, &stored);
        // No dry run shows a secret's data, so none shows whether a key that was dropped would go.
        let drops_data = |change: &Change| top_key(change) == "data" && is_dropped(change, body, kind);
        let needs_patch = kind.patched || kind.has_secret_data && (self.data_unseen || changes.iter().any(drops_data));
        let usual = if needs_patch { Write::Patch } else { Write::Put };

        let mut not_removed = self.not_made(&wanted, live, &stored);
        not_removed.retain(|change| change.before != Side::Absent);
        if not_removed.is_empty() || !self.may_have_merged(&not_removed, live, body).await? {
            return Ok(Prediction { changes, write: usual });
        }
        match self.dry_run(Method::Patch, &self.replacing_patch(live, body), body, live).await? {
            Ok(Some(replaced)) => {
                // A whole section, such as an identity's `aws`, is no default. It is removed, or the write fails.
                let mut stuck = self.not_made(&not_removed, live, &replaced);
                stuck.retain(|change| {
                    kind.patched && !body.contains_key(top_key(change)) && is_never_default(change, kind)
                });
                if stuck.is_empty() && self.compare(&stored, &replaced).is_empty() {
                    return Ok(Prediction { changes, write: usual });
                }
                changes = self.compare(live, &replaced);
                changes.extend(stuck);
            }
            Ok(None) | Err(Failure::Refused { status: 400..=405, .. }) => changes.extend(not_removed),
            Err(failure) => return Err(failure),
        }
        Ok(Prediction { changes, write: Write::Patch })
    }

    /// Our own comparison. What may well be a default of the server's is named, and not counted.
    fn without_server(&mut self, body: &Object) -> Prediction {
        let kind = self.task.resource.id.kind;
        let is_strict = self.task.adoption == Adoption::IfNothingIsUnset;
        let may_be_default =
            |change: &Change| !is_strict && is_dropped(change, body, kind) && !is_never_default(change, kind);
        let (unsure, changes): (Vec<Change>, _) = self.changes.iter().cloned().partition(may_be_default);
        if !unsure.is_empty() {
            let fields = paths(&unsure);
            self.warnings.push(format!("applying it removes {fields}, unless the server fills that in by default"));
        }
        Prediction { changes, write: Write::Patch }
    }

    /// Whether what outlived a PUT's dry run may be there for a merge. If a field that is left out altogether comes
    /// back as it is live, it was.
    async fn may_have_merged(&mut self, not_removed: &[Change], live: &Object, body: &Object) -> Result<bool, Failure> {
        let kind = self.task.resource.id.kind;
        let keys: BTreeSet<&str> = not_removed.iter().map(top_key).collect();
        if kind.patched || !kind.honours_dry_run || keys.iter().any(|key| *key == "tags" || !body.contains_key(*key)) {
            return Ok(true);
        }
        let mut probe = body.clone();
        probe.retain(|key, _| !keys.contains(key.as_str()));
        match self.dry_run(Method::Put, &probe, body, live).await? {
            Ok(None) => Ok(true),
            Ok(Some(stored)) => Ok(!self.compare(live, &stored).iter().any(|change| keys.contains(top_key(change)))),
            Err(Failure::Refused { status: 400 | 405 | 422, .. }) => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    async fn dry_run(&self, method: Method, sent: &Object, body: &Object, live: &Object) -> Result<DryRun, Failure> {
        let id = &self.task.resource.id;
        let mut sent = sent.clone();
        // It stores nothing, so a write by someone else is no reason for it to fail.
        sent.retain(|key, _| key != "id" && key != "version");
        let request = Request::new(method, format!("{}?dryRun=true", id.path()), Some(sent.into()));
        let mut stored = self.api.send(request).await?.stored();
        if id.kind.has_secret_data
            && let Ok(Some(stored)) = &mut stored
        {
            stored.extend(secret_data_as_stored(body, live, id.kind).map(|data| ("data".to_owned(), data)));
        }
        Ok(stored)
    }

    pub(super) fn replacing_patch(&self, live: &Object, body: &Object) -> Object {
        let (mut patch, mut dropped) = (precondition(live), Vec::new());
        let changes = self.compare(live, body);
        // The owner's tags ride on every write.
        for key in changes.iter().map(top_key).chain(["tags"]).collect::<BTreeSet<_>>() {
            match body.get(key) {
                Some(value @ (Value::Object(_) | Value::Array(_))) => {
                    patch.insert(format!("$replace/{key}"), value.clone());
                }
                // A secret's data may be one text.
                Some(value) => _ = patch.insert(key.to_owned(), value.clone()),
                None if key == "description" => {
                    patch.insert(key.to_owned(), self.task.resource.id.name.as_str().into());
                }
                None => dropped.push(Value::from(key)),
            }
        }
        if !dropped.is_empty() {
            patch.insert("$drop".to_owned(), dropped.into());
        }
        patch
    }

    /// Those of `changes` in whose fields `stored` is still as `live` was.
    pub(super) fn not_made(&self, changes: &[Change], live: &Object, stored: &Object) -> Vec<Change> {
        let made = self.compare(live, stored);
        let overlap = |a: &Change, b: &Change| a.path.0.iter().zip(&b.path.0).all(|(a, b)| a == b);
        let exact: BTreeSet<String> = made.iter().map(|change| change.path.to_string()).collect();
        let is_made = |change: &Change| {
            exact.contains(&change.path.to_string()) || made.iter().any(|other| overlap(change, other))
        };
        changes.iter().filter(|change| !is_made(change)).cloned().collect()
    }
}

/// A dry run does not reveal data. So a live key that neither the manifest nor our schema has is taken to be a
/// default of the server's, except in a dictionary, whose keys are all the user's.
fn secret_data_as_stored(body: &Object, live: &Object, kind: &Kind) -> Option<Value> {
    let mut data = body.get("data")?.clone();
    let schema = kind.schema().child("data", body);
    if let (Value::Object(keys), Some(Value::Object(live_keys)), Shape::Object(_)) =
        (&mut data, live.get("data").filter(|_| live.get("type") == body.get("type")), &schema.shape)
    {
        for (key, value) in live_keys.iter().filter(|(key, _)| schema.known(key).is_none()) {
            keys.entry(key).or_insert_with(|| value.clone());
        }
    }
    Some(data)
}

pub(super) fn top_key(change: &Change) -> &str {
    change.path.0.first().and_then(Step::name).unwrap_or_default()
}

/// Whether the change is there because `body` lacks a field that is live.
pub(super) fn is_dropped(change: &Change, body: &Object, kind: &Kind) -> bool {
    let (mut value, mut field) = (body.get(top_key(change)), kind.schema().child(top_key(change), body));
    for name in change.path.0.iter().skip(1).filter_map(Step::name) {
        (value, field) = match value {
            Some(Value::Object(entries)) => (entries.get(name), field.child(name, entries)),
            Some(Value::Array(items)) => {
                let by_key = items.iter().find(|item| field.key_of(item).as_deref() == Some(name));
                (by_key.or_else(|| items.get(name.parse::<usize>().ok()?)), field.item())
            }
            _ => (None, field),
        };
    }
    change.before != Side::Absent && (change.after == Side::Absent || value.is_none_or(Value::is_null))
}

/// Whether the schema knows the field, and knows of no default for it that could be live.
fn is_never_default(change: &Change, kind: &Kind) -> bool {
    let step = |field: &'static Field, step: &Step| match &field.shape {
        Shape::List(item) => Some(&**item),
        _ => field.known(step.name()?),
    };
    change.path.0.iter().try_fold(kind.schema(), step).is_some_and(|field| match (&field.usually, &change.before) {
        (Some(usual), Side::Value(live)) => usual != live,
        _ => true,
    })
}

/// For a message.
pub(super) fn paths<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    first_few(&changes.into_iter().map(|change| format!("`{}`", change.path)).collect::<Vec<_>>())
}
