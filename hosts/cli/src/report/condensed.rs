//! New and unchanged resources by kind, for a report that would be long.

use std::collections::HashMap;

use aileron_runtime::wit::report::{Action, Entry};

use super::wording::{RunMode, verb};

/// Up to this many get a line each.
const MOST_SINGLE: usize = 20;
/// How many of a group are named.
const NAMED: usize = 3;

/// Entries of one kind, of which the same is said.
pub struct Group<'a> {
    pub first: &'a Entry,
    pub others: Vec<&'a Entry>,
}

impl Group<'_> {
    /// `40 workloads`.
    pub fn title(&self) -> String {
        let (count, kind) = (self.others.len() + 1, &self.first.id.kind);
        match kind.strip_suffix('y') {
            Some(stem) => format!("{count} {stem}ies"),
            None if kind.ends_with(['s', 'x']) => format!("{count} {kind}"),
            None => format!("{count} {kind}s"),
        }
    }

    /// `a, b, c and 37 more`.
    pub fn names(&self) -> String {
        let mut names = std::iter::once(&self.first).chain(&self.others).map(|entry| entry.id.name.as_str());
        let named = names.by_ref().take(NAMED).collect::<Vec<_>>().join(", ");
        match names.count() {
            0 => named,
            more => format!("{named} and {more} more"),
        }
    }
}

/// Each group stands where its first entry did. An entry with more to tell than its verb is a group of its own.
pub fn groups<'a>(entries: &[&'a Entry], mode: RunMode) -> Vec<Group<'a>> {
    let are_many = entries.iter().filter(|entry| is_routine(entry)).count() > MOST_SINGLE;
    let (mut groups, mut open) = (Vec::<Group>::new(), HashMap::new());
    for &entry in entries {
        let mut index = groups.len();
        if are_many && is_routine(entry) {
            index = *open.entry((&entry.id.kind, verb(entry, mode))).or_insert(index);
        }
        match groups.get_mut(index) {
            Some(group) => group.others.push(entry),
            None => groups.push(Group { first: entry, others: Vec::new() }),
        }
    }
    groups
}

/// Whether its verb says all.
pub fn is_routine(Entry { action, succeeded, message, warnings, urls, transforms, .. }: &Entry) -> bool {
    matches!(action, Action::Create | Action::Unchanged)
        && *succeeded
        && message.is_none()
        && warnings.is_empty()
        && urls.is_empty()
        && transforms.is_empty()
}
