//! The fields in which two resources differ. Nothing that either shows to be secret leaves this module.

use std::collections::{HashMap, HashSet};

use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::Field;
use serde_json::Value;

use crate::change::{Change, Side};
use crate::redact::{Secrets, label_of_entry, label_of_item, mask_credentials, secret_values};

/// The changes from `before` to `after`, down to single values and lists of them.
pub fn diff(before: &Object, after: &Object, id: &ResourceId) -> Vec<Change> {
    let kind = id.kind;
    let mut differ = Differ { kind, path: FieldPath::default(), changes: Vec::new() };
    differ.objects(before, after, kind.schema(), Inherited::default());
    if !differ.changes.is_empty() {
        let mut secrets = Secrets::default();
        secrets.add(id, before);
        secrets.add(id, after);
        for change in &mut differ.changes {
            secrets.mask_change(change);
        }
    }
    differ.changes
}

/// What a field passes on to everything inside it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    sensitive: bool,
    immutable: bool,
}

struct Differ<'a> {
    kind: &'a Kind,
    path: FieldPath,
    changes: Vec<Change>,
}

impl Differ<'_> {
    fn objects(&mut self, before: &Object, after: &Object, schema: &Field, inherited: Inherited) {
        for key in after.keys().chain(before.keys().filter(|key| !after.contains_key(*key))) {
            let field = schema.child(key, if after.contains_key(key) { after } else { before });
            // In a secret, a field that we don't know may well be a misspelt `data`.
            let sensitive = inherited.sensitive || self.kind.has_secret_data && schema.known(key).is_none();
            let labels = [before, after].map(|side| label_of_entry(key, side, schema));
            let sides = [before.get(key), after.get(key)];
            self.descend(Step::Field(key.clone()), sides, labels, field, Inherited { sensitive, ..inherited });
        }
    }

    /// `labels` are the names that the value goes by on each side.
    fn descend(&mut self, step: Step, sides: [Option<&Value>; 2], labels: [&str; 2], field: &Field, outer: Inherited) {
        let [before, after] = sides;
        if before == after {
            return;
        }
        let inherited =
            Inherited { sensitive: outer.sensitive || field.sensitive, immutable: outer.immutable || field.immutable };
        let found = self.changes.len();
        self.path.0.push(step);
        let (no_entries, no_items) = (Object::new(), Vec::new());
        let objects = [before, after].map(|side| side.map_or(Some(&no_entries), Value::as_object));
        let lists = [before, after].map(|side| side.map_or(Some(&no_items), Value::as_array));
        match (objects, lists) {
            ([Some(before), Some(after)], _) => self.objects(before, after, field, inherited),
            (_, [Some(before), Some(after)]) if before.iter().chain(after).any(Value::is_object) => {
                self.lists(before, after, field, inherited);
            }
            _ => {}
        }
        if self.changes.len() == found {
            // The value is about to be shown whole, with all that is inside it.
            let holds_secret = |value| !secret_values(value, field, false).is_empty();
            let sensitive = inherited.sensitive || sides.into_iter().flatten().any(holds_secret);
            let mut change = self.change(before, after, Inherited { sensitive, ..inherited });
            mask_credentials(&mut change, field, labels);
            self.changes.push(change);
        }
        self.path.0.pop();
    }

    fn lists(&mut self, before: &[Value], after: &[Value], field: &Field, inherited: Inherited) {
        let by_key = unique_keys(before, field).zip(unique_keys(after, field));
        let is_keyed = by_key.is_some();
        let by_index = |items: &[Value]| (0..items.len()).map(|index| index.to_string()).collect();
        let (old_keys, new_keys) = by_key.unwrap_or_else(|| (by_index(before), by_index(after)));
        let old: HashMap<&String, usize> = old_keys.iter().zip(0..).collect();
        let new: HashMap<&String, usize> = new_keys.iter().zip(0..).collect();

        let old_order = old_keys.iter().filter(|key| new.contains_key(key));
        if !old_order.eq(new_keys.iter().filter(|key| old.contains_key(key))) {
            self.changes.push(self.change(Some(&old_keys.clone().into()), Some(&new_keys.clone().into()), inherited));
        }
        for key in new_keys.iter().chain(old_keys.iter().filter(|key| !new.contains_key(key))) {
            let places = [(old.get(key), before), (new.get(key), after)];
            let sides = places.map(|(index, items)| items.get(*index?));
            let labels = places.map(|(index, items)| index.map_or("", |index| label_of_item(*index, items)));
            let found = self.changes.len();
            self.descend(Step::Item(key.clone()), sides, labels, field.item(), inherited);
            // An item's key is in the path of its other fields, so it needs no line of its own.
            let depth = self.path.0.len() + 1;
            let is_key = |change: &Change| change.path.0.get(depth).and_then(Step::name) == field.key;
            let has_other_lines = is_keyed && self.changes.len() > found + 1;
            if has_other_lines && let Some(at) = self.changes[found..].iter().position(is_key) {
                self.changes.remove(found + at);
            }
        }
    }

    fn change(&self, before: Option<&Value>, after: Option<&Value>, inherited: Inherited) -> Change {
        let side = |value: Option<&Value>| match value {
            None => Side::Absent,
            Some(_) if inherited.sensitive => Side::Hidden,
            Some(value) => Side::Value(value.clone()),
        };
        let (path, immutable) = (self.path.clone(), inherited.immutable);
        Change { path, before: side(before), after: side(after), immutable }
    }
}

fn unique_keys(items: &[Value], field: &Field) -> Option<Vec<String>> {
    let keys: Vec<String> = items.iter().map(|item| field.key_of(item)).collect::<Option<_>>()?;
    (keys.iter().collect::<HashSet<_>>().len() == keys.len()).then_some(keys)
}
