//! Masks the secret parts of a change, and leaves the rest to be read.

use std::collections::HashSet;

use aileron_model::path::Step;
use aileron_model::schema::Field;
use serde_json::Value;

use super::{MASK, Secrets, cover, label_of_entry, label_of_item};
use crate::change::{Change, Side};

impl Secrets {
    /// Masks its sides and its path. Both sides become [`Side::Hidden`] if they differ only in what is masked.
    pub fn mask_change(&self, change: &mut Change) {
        for step in &mut change.path.0 {
            match step {
                // A plain word is the API's name for a field, even if some password equals it.
                Step::Field(name) if name.bytes().all(|byte| byte.is_ascii_alphabetic()) => {}
                Step::Field(name) | Step::Item(name) => *name = self.mask(name),
                Step::Every => {}
            }
        }
        self.mask_sides(change, Field::any(), ["", ""]);
    }

    fn mask_sides(&self, change: &mut Change, field: &Field, labels: [&str; 2]) {
        let mut is_masked = false;
        for (side, label) in [&mut change.before, &mut change.after].into_iter().zip(labels) {
            if let Side::Value(value) = side {
                let masked = self.masked(value, field, label);
                is_masked |= masked != *value;
                *value = masked;
            }
        }
        if !is_masked {
            return;
        }
        if let (Side::Value(before), Side::Value(after)) = (&mut change.before, &change.after) {
            mask_predecessor(before, after);
        }
        let look_alike = change.before == change.after;
        for side in [&mut change.before, &mut change.after] {
            if look_alike || matches!(side, Side::Value(value) if *value == MASK) {
                *side = Side::Hidden;
            }
        }
    }

    fn masked(&self, value: &Value, field: &Field, label: &str) -> Value {
        match value {
            Value::String(text) => cover(text, self.ranges(label, text)).into(),
            Value::Number(number) if self.are_in(label, &number.to_string()) => MASK.into(),
            Value::Array(items) => {
                let item = |(index, item)| self.masked(item, field.item(), label_of_item(index, items));
                items.iter().enumerate().map(item).collect()
            }
            Value::Object(entries) => {
                let entry = |(key, child): (&String, &Value)| {
                    let label = label_of_entry(key, entries, field);
                    (self.mask(key), self.masked(child, field.child(key, entries), label))
                };
                entries.iter().map(entry).collect()
            }
            _ => value.clone(),
        }
    }
}

/// Masks what the values themselves, or the names that they go by on each side, show to be credentials.
pub(crate) fn mask_credentials(change: &mut Change, field: &Field, labels: [&str; 2]) {
    Secrets::default().mask_sides(change, field, labels);
}

/// What a secret takes the place of is most likely its last value, which nothing else may tell us of.
fn mask_predecessor(before: &mut Value, after: &Value) {
    match (before, after) {
        (Value::Array(before), Value::Array(after)) => {
            let kept: HashSet<&str> = after.iter().filter_map(Value::as_str).collect();
            for (old, new) in before.iter_mut().zip(after) {
                if !old.as_str().is_some_and(|text| kept.contains(text)) {
                    mask_predecessor(old, new);
                }
            }
        }
        (Value::String(old), Value::String(new)) => {
            let Some(((lead, _), (_, tail))) = new.split_once(MASK).zip(new.rsplit_once(MASK)) else { return };
            let replaced = old.strip_prefix(lead).and_then(|rest| rest.strip_suffix(tail));
            if replaced.is_some_and(|text| !text.is_empty() && !text.contains(MASK) && !text.starts_with("cpln://")) {
                *old = [lead, MASK, tail].concat();
            }
        }
        (old @ Value::Number(_), new) if new == MASK => *old = MASK.into(),
        _ => {}
    }
}
