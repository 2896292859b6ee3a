//! Maps. They are walked in the order of their keys, and refuse to show a field whose value is not known.

use std::rc::Rc;

use super::Value;
use crate::error::{EvalError, Evaluated};

pub(crate) struct Map {
    entries: Vec<(Value, Value)>,
    ignored: Vec<IgnoredKey>,
}

/// A key whose live value is written, whatever the manifest has.
pub(crate) struct IgnoredKey {
    /// `None` for every key.
    pub key: Option<String>,
    pub name: Rc<str>,
}

/// A value as a key. Equal numbers are one key, whatever their types.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Bool(bool),
    Whole(i128),
    Fraction(u64),
    Text(&'a str),
}

impl Key<'_> {
    fn of(value: &Value) -> Option<Key<'_>> {
        Some(match value {
            Value::String(text) => Key::Text(text),
            Value::Bool(value) => Key::Bool(*value),
            Value::Int(number) => Key::Whole((*number).into()),
            Value::Uint(number) => Key::Whole((*number).into()),
            Value::Double(number) if (*number as i128) as f64 == *number => Key::Whole(*number as i128),
            Value::Double(number) if !number.is_nan() => Key::Fraction(number.to_bits()),
            _ => return None,
        })
    }
}

impl Map {
    /// Of two entries with one key, the later stays.
    pub fn new(entries: Vec<(Value, Value)>) -> Evaluated<Map> {
        if entries.iter().any(|(key, _)| Key::of(key).is_none()) {
            return Err(EvalError::Other("a map's key is not a string, a number or a boolean"));
        }
        let numbers = entries.iter().map(|(key, _)| key).filter(|key| key.as_double().is_ok());
        let mut numbers: Vec<_> = numbers.map(|key| (Key::of(key), key.type_name())).collect();
        numbers.sort_unstable();
        if numbers.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            return Err(EvalError::Other("a map has the same number as a key in two types"));
        }
        Ok(Map::of_fields(entries, Vec::new()))
    }

    /// The keys are strings.
    pub fn of_fields(mut entries: Vec<(Value, Value)>, ignored: Vec<IgnoredKey>) -> Map {
        if !entries.is_sorted_by(|(a, _), (b, _)| Key::of(a) < Key::of(b)) {
            entries.reverse();
            entries.sort_by(|(a, _), (b, _)| Key::of(a).cmp(&Key::of(b)));
            entries.dedup_by(|(a, _), (b, _)| Key::of(a) == Key::of(b));
        }
        Map { entries, ignored }
    }

    pub fn entries(&self) -> Evaluated<&[(Value, Value)]> {
        match self.ignored.first() {
            Some(ignored) => Err(EvalError::Ignored(ignored.name.clone())),
            None => Ok(&self.entries),
        }
    }

    pub fn get(&self, key: &Value) -> Evaluated<Option<&Value>> {
        // Kubernetes fails on these, and finds nothing under any other value that is no key.
        if matches!(key, Value::Bytes(_)) {
            return Err(EvalError::Other("bytes are not a map's key"));
        }
        let key = Key::of(key);
        let is_read = |field: &&IgnoredKey| field.key.as_deref().is_none_or(|name| key == Some(Key::Text(name)));
        if let Some(ignored) = self.ignored.iter().find(is_read) {
            return Err(EvalError::Ignored(ignored.name.clone()));
        }
        let index = self.entries.binary_search_by(|(other, _)| Key::of(other).cmp(&key));
        Ok(index.ok().map(|index| &self.entries[index].1))
    }
}
