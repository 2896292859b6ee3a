//! What `plan`, `apply` and `delete` print. An [`Entry`], serialised, is the JSON output.

mod lines;
mod markdown;
mod text;

use std::collections::{HashMap, HashSet};

use aileron_runtime::wit::{self, FailureKind, Side, Verdict};
use aileron_runtime::{Ending, Report};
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
    pub link: String,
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

/// Adds the outcome of waiting to the entries of what was applied.
pub fn add_readiness(entries: &mut [Entry], reports: Vec<Report>) {
    let mut endings: HashMap<String, Ending> = reports.into_iter().map(|it| (it.id.link, it.ending)).collect();
    for entry in entries {
        (entry.readiness, entry.message) = match endings.remove(&entry.link) {
            None | Some(Ending::Decided(Verdict::Unchanged)) => continue,
            Some(Ending::Decided(Verdict::Ready)) => (Some(Readiness::Ready), None),
            Some(Ending::Decided(Verdict::Suspended)) => (Some(Readiness::Suspended), None),
            Some(ending) => (Some(Readiness::NotReady), classify(ending).1),
        };
    }
}

/// Adds what plugins changed to the entries with these links.
pub fn add_transforms(entries: &mut [Entry], mut edits: HashMap<&String, Vec<wit::Edit>>) {
    let lift =
        |wit::Edit { plugin, changes }| Transform { plugin, changes: changes.into_iter().map(Change::from).collect() };
    for entry in entries {
        entry.transforms.extend(edits.remove(&entry.link).into_iter().flatten().map(lift));
    }
}

/// Masks both sides of each change that has one of these texts on either.
pub fn hide(entries: &mut [Entry], texts: &HashSet<String>) {
    fn holds(value: &Value, texts: &HashSet<String>) -> bool {
        match value {
            Value::String(text) => texts.contains(text),
            Value::Array(items) => items.iter().any(|it| holds(it, texts)),
            Value::Object(entries) => entries.values().any(|it| holds(it, texts)),
            _ => false,
        }
    }
    for Entry { changes, transforms, .. } in entries {
        for change in changes.iter_mut().chain(transforms.iter_mut().flat_map(|it| &mut it.changes)) {
            if change.before.iter().chain(&change.after).any(|side| holds(side, texts)) {
                change.sensitive = true;
                change.before.iter_mut().chain(&mut change.after).for_each(|side| *side = MASK.into());
            }
        }
    }
}

/// Adds those that pruning has not told of.
pub fn add_unmanaged(entries: &mut Vec<Entry>, resources: &[wit::Resource]) {
    let told: HashSet<String> = entries.iter().map(|entry| entry.link.clone()).collect();
    let entry = |resource| Entry {
        action: Action::Unmanaged,
        ..Report::new(resource, Ending::Decided(Verdict::Unchanged)).into()
    };
    entries.extend(resources.iter().filter(|resource| !told.contains(&resource.id.link)).map(entry));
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

fn classify(ending: Ending) -> (Action, Option<String>) {
    let verdict = match ending {
        Ending::Skipped(reason) => return (Action::Skipped, Some(reason)),
        Ending::Decided(verdict) => verdict,
    };
    match verdict {
        Verdict::Created => (Action::Create, None),
        Verdict::Updated => (Action::Update, None),
        Verdict::Deleted => (Action::Delete, None),
        Verdict::Unchanged | Verdict::Ready | Verdict::Suspended => (Action::Unchanged, None),
        Verdict::Absent => (Action::Absent, None),
        Verdict::Kept(reason) => (Action::Kept, Some(reason)),
        Verdict::Waiting(wait) => (Action::Failed, Some(format!("timed out: {}", wait.reason))),
        Verdict::Failed(wit::Failure { kind: FailureKind::OtherOwner, message }) => {
            (Action::Failed, Some(format!("{message}; act as its owner with --release, or pass --take-over")))
        }
        Verdict::Failed(failure) => (Action::Failed, Some(failure.message)),
    }
}

impl From<Report> for Entry {
    fn from(Report { id, origin, ending, changes, warnings }: Report) -> Entry {
        let wit::Identity { kind, org, gvc, name, link, title } = id;
        let (action, message) = classify(ending);
        let (file, line) = (origin.line > 0).then_some((origin.file, origin.line)).unzip();
        let changes = changes.into_iter().map(Change::from).collect();
        let (readiness, transforms) = (None, Vec::new());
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
