//! The words that the reports for people share.

use aileron_runtime::wit::report::{Action, Entry, Readiness};

/// Whether the entries say what would happen or what did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunMode {
    Plan,
    Apply,
}

/// In the order of a summary, each with its word for each [`RunMode`].
const VERBS: [(Action, [&str; 2]); 9] = [
    (Action::Create, ["to create", "created"]),
    (Action::Update, ["to update", "updated"]),
    (Action::Delete, ["to delete", "deleted"]),
    (Action::Unchanged, ["unchanged"; 2]),
    (Action::Absent, ["already gone"; 2]),
    (Action::Kept, ["kept"; 2]),
    (Action::Unmanaged, ["in no manifest"; 2]),
    (Action::Failed, ["failed"; 2]),
    (Action::Skipped, ["skipped"; 2]),
];

/// What is said after the title.
pub fn verb(entry: &Entry, mode: RunMode) -> String {
    let verb = VERBS.iter().find(|(action, _)| *action == entry.action).map_or("", |(_, verbs)| verbs[mode as usize]);
    match entry.readiness {
        None => verb.to_owned(),
        Some(Readiness::Ready) => format!("{verb}, ready"),
        Some(Readiness::Suspended) => format!("{verb}, suspended"),
        Some(Readiness::NotReady) => format!("{verb}, not ready"),
    }
}

/// The reason, with the manifest's place if that is where to look.
pub fn explanation(Entry { action, message, origin, .. }: &Entry) -> Option<String> {
    let message = message.as_ref()?;
    if *action == Action::Failed && origin.position.line > 0 {
        return Some(format!("{message} ({}:{})", origin.file, origin.position.line));
    }
    Some(message.clone())
}

/// An unchanged resource is only counted, unless there is more to say.
pub fn is_noteworthy(Entry { action, warnings, readiness, urls, transforms, .. }: &&Entry) -> bool {
    *action != Action::Unchanged
        || !urls.is_empty()
        || !warnings.is_empty()
        || readiness.is_some()
        || !transforms.is_empty()
}

/// `2 created, 1 unchanged`.
pub fn summary(entries: &[Entry], mode: RunMode) -> String {
    let count = |wanted: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| wanted(entry)).count();
    let actions = VERBS.map(|(action, verbs)| (count(&|entry| entry.action == action), verbs[mode as usize]));
    let not_ready = (count(&|entry| entry.readiness == Some(Readiness::NotReady)), "not ready");
    let counts = actions.into_iter().chain([not_ready]).filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, verb)| format!("{count} {verb}")).collect();
    if counts.is_empty() { "nothing to do".to_owned() } else { counts.join(", ") }
}
