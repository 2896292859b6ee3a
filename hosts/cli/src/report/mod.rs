//! What `plan`, `apply` and `delete` print. An [`Entry`], serialised, is the JSON output.

mod lines;
mod markdown;
mod text;

use std::collections::{HashMap, HashSet};

use aileron_runtime::wit::{self, Side, run};
use serde::Serialize;
use serde_json::Value;

use crate::args::Format;
use crate::error::Error;
use crate::terminal;

/// Stands in for a secret value.
const MASK: &str = "(sensitive)";

/// Whether the entries say what would happen or what did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    Planned,
    Done,
}

#[derive(Serialize)]
pub struct Entry {
    pub action: Action,
    kind: String,
    org: String,
    gvc: Option<String>,
    name: String,
    link: String,
    file: Option<String>,
    line: Option<u32>,
    changes: Vec<Change>,
    message: Option<String>,
    warnings: Vec<String>,
    /// Only under `--ready`, and only for what runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    readiness: Option<Readiness>,
    /// Only under `--show-transforms`, and only for what a plugin changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transforms: Vec<Transform>,
    #[serde(skip)]
    title: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Delete,
    Unchanged,
    Absent,
    Kept,
    Unmanaged,
    Failed,
    Skipped,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Readiness {
    Ready,
    Suspended,
    NotReady,
}

#[derive(Serialize)]
struct Transform {
    plugin: String,
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Value>,
    sensitive: bool,
}

pub fn print(entries: &[Entry], format: Format, tense: Tense) -> Result<(), Error> {
    match format {
        Format::Text => return terminal::print_styled(&text::report(entries, tense)),
        Format::Markdown => terminal::print(&markdown::report(entries, tense))?,
        Format::Json => terminal::print(&format!("{:#}\n", serde_json::json!(entries)))?,
    }
    // The result is going to a file or a program, so whoever reads the log must hear of failures too.
    for entry in entries.iter().filter(|entry| !entry.succeeded() && entry.action != Action::Skipped) {
        terminal::error(entry.complaint());
    }
    Ok(())
}

pub fn entries(entries: Vec<run::Entry>) -> Vec<Entry> {
    entries.into_iter().map(Entry::from).collect()
}

/// Adds what plugins changed to the entries with these links.
pub fn add_transforms(entries: &mut [Entry], mut edits: HashMap<String, Vec<wit::Edit>>) {
    let lift =
        |wit::Edit { plugin, changes }| Transform { plugin, changes: changes.into_iter().map(Change::from).collect() };
    for entry in entries {
        entry.transforms.extend(edits.remove(&entry.link).into_iter().flatten().map(lift));
    }
}

/// Masks both sides of each plugin's change that has one of these texts on either.
pub fn hide_in_transforms(entries: &mut [Entry], texts: &HashSet<String>) {
    fn holds(value: &Value, texts: &HashSet<String>) -> bool {
        match value {
            Value::String(text) => texts.iter().any(|secret| !secret.is_empty() && text.contains(secret)),
            Value::Array(items) => items.iter().any(|it| holds(it, texts)),
            Value::Object(entries) => entries.values().any(|it| holds(it, texts)),
            _ => false,
        }
    }
    for entry in entries {
        for change in entry.transforms.iter_mut().flat_map(|it| &mut it.changes) {
            if change.before.iter().chain(&change.after).any(|side| holds(side, texts)) {
                change.sensitive = true;
                change.before.iter_mut().chain(&mut change.after).for_each(|side| *side = MASK.into());
            }
        }
    }
}

impl Entry {
    pub fn succeeded(&self) -> bool {
        !matches!(self.action, Action::Failed | Action::Skipped) && self.readiness != Some(Readiness::NotReady)
    }

    /// Its title and what went wrong.
    pub fn complaint(&self) -> String {
        format!("{}: {}", self.title, self.message.as_deref().unwrap_or_default())
    }

    /// For a result whose plan was just shown.
    pub fn forget_changes(&mut self) {
        self.changes.clear();
    }

    /// What is said after the title.
    fn verb(&self, tense: Tense) -> String {
        let verb = self.action.verb(tense);
        match self.readiness {
            None => verb.to_owned(),
            Some(Readiness::Ready) => format!("{verb}, ready"),
            Some(Readiness::Suspended) => format!("{verb}, suspended"),
            Some(Readiness::NotReady) => format!("{verb}, not ready"),
        }
    }

    /// The reason, with the manifest's place if that is where to look.
    fn explanation(&self) -> Option<String> {
        let message = self.message.as_ref()?;
        Some(match (&self.file, self.line, self.action) {
            (Some(file), Some(line), Action::Failed) => format!("{message} ({file}:{line})"),
            _ => message.clone(),
        })
    }

    /// An unchanged resource is only counted, unless there is more to say.
    fn is_noteworthy(&self) -> bool {
        self.action != Action::Unchanged
            || !self.warnings.is_empty()
            || self.readiness.is_some()
            || !self.transforms.is_empty()
    }
}

impl Action {
    const ALL: [Action; 9] = [
        Action::Create,
        Action::Update,
        Action::Delete,
        Action::Unchanged,
        Action::Absent,
        Action::Kept,
        Action::Unmanaged,
        Action::Failed,
        Action::Skipped,
    ];

    pub fn is_change(self) -> bool {
        matches!(self, Action::Create | Action::Update | Action::Delete | Action::Unmanaged)
    }

    fn verb(self, tense: Tense) -> &'static str {
        match (self, tense) {
            (Action::Create, Tense::Planned) => "to create",
            (Action::Create, Tense::Done) => "created",
            (Action::Update, Tense::Planned) => "to update",
            (Action::Update, Tense::Done) => "updated",
            (Action::Delete, Tense::Planned) => "to delete",
            (Action::Delete, Tense::Done) => "deleted",
            (Action::Unchanged, _) => "unchanged",
            (Action::Absent, _) => "already gone",
            (Action::Kept, _) => "kept",
            (Action::Unmanaged, _) => "in no manifest",
            (Action::Failed, _) => "failed",
            (Action::Skipped, _) => "skipped",
        }
    }
}

/// `2 created, 1 unchanged`.
fn summary(entries: &[Entry], tense: Tense) -> String {
    let count = |wanted: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| wanted(entry)).count();
    let actions = Action::ALL.map(|action| (count(&|entry| entry.action == action), action.verb(tense)));
    let not_ready = (count(&|entry| entry.readiness == Some(Readiness::NotReady)), "not ready");
    let counts = actions.into_iter().chain([not_ready]).filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, verb)| format!("{count} {verb}")).collect();
    if counts.is_empty() { "nothing to do".to_owned() } else { counts.join(", ") }
}

impl From<run::Entry> for Entry {
    fn from(run::Entry { id, origin, action, changes, message, warnings, readiness }: run::Entry) -> Entry {
        let wit::Identity { kind, org, gvc, name, link, title } = id;
        let action = match action {
            run::Action::Create => Action::Create,
            run::Action::Update => Action::Update,
            run::Action::Delete => Action::Delete,
            run::Action::Unchanged => Action::Unchanged,
            run::Action::Absent => Action::Absent,
            run::Action::Kept => Action::Kept,
            run::Action::Unmanaged => Action::Unmanaged,
            run::Action::Failed => Action::Failed,
            run::Action::Skipped => Action::Skipped,
        };
        let readiness = readiness.map(|readiness| match readiness {
            run::Readiness::Ready => Readiness::Ready,
            run::Readiness::Suspended => Readiness::Suspended,
            run::Readiness::NotReady => Readiness::NotReady,
        });
        let (file, line) = (origin.line > 0).then_some((origin.file, origin.line)).unzip();
        let changes = changes.into_iter().map(Change::from).collect();
        let transforms = Vec::new();
        Entry {
            action,
            kind,
            org,
            gvc,
            name,
            link,
            file,
            line,
            changes,
            message,
            warnings,
            readiness,
            transforms,
            title,
        }
    }
}

impl From<wit::Change> for Change {
    fn from(wit::Change { path, before, after }: wit::Change) -> Change {
        let sensitive = before == Side::Hidden || after == Side::Hidden;
        let value = |side| match side {
            Side::Absent => None,
            Side::Hidden => Some(MASK.into()),
            Side::Value(json) => Some(serde_json::from_str(&json).unwrap_or(Value::String(json))),
        };
        Change { path, before: value(before), after: value(after), sensitive }
    }
}
