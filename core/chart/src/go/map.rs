//! Go's maps with strings for keys.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::string::Text;
use super::value::Value;

/// A reference: `set` and `merge` change it for all who hold it.
#[derive(Clone, Debug, Default)]
pub struct Map {
    entries: Rc<RefCell<BTreeMap<Text, Value>>>,
    pub map_type: MapType,
    /// It is empty and cannot be changed, and JSON has `null` for it.
    pub is_nil: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapType {
    #[default]
    Any,
    Strings,
    /// Helm's own type, which `$`, `.Values` and `.Template` have.
    Values,
    Files,
}

impl Map {
    pub fn new<K: Into<Text>>(map_type: MapType, entries: impl IntoIterator<Item = (K, Value)>) -> Map {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.stored())).collect();
        Map { entries: Rc::new(RefCell::new(entries)), map_type, is_nil: false }
    }

    pub fn nil(map_type: MapType) -> Map {
        Map { map_type, is_nil: true, ..Map::default() }
    }

    /// The same map, under another type.
    pub fn with_type(&self, map_type: MapType) -> Map {
        Map { map_type, ..self.clone() }
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Value> {
        self.entries.borrow().get(key.as_ref()).cloned()
    }

    /// The zero of the map's type where the key is missing.
    pub fn index(&self, key: impl AsRef<[u8]>) -> Value {
        self.get(key).unwrap_or_else(|| match self.map_type {
            MapType::Strings => "".into(),
            MapType::Files => Value::Bytes(Text::default()),
            MapType::Any | MapType::Values => Value::Nil,
        })
    }

    pub fn set(&self, key: impl AsRef<[u8]>, value: Value) {
        self.entries.borrow_mut().insert(key.as_ref().into(), value.stored());
    }

    pub fn remove(&self, key: &[u8]) {
        self.entries.borrow_mut().remove(key);
    }

    /// A copy, in the order of the keys, so that the map may change while it is walked.
    pub fn entries(&self) -> Vec<(Text, Value)> {
        self.entries.borrow().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    pub fn equals(&self, other: &Map, are_equal: impl Fn(&Value, &Value) -> bool) -> bool {
        let (ours, theirs) = (self.entries.borrow(), other.entries.borrow());
        let has_same_shape = self.is_nil == other.is_nil && ours.len() == theirs.len();
        Rc::ptr_eq(&self.entries, &other.entries)
            || has_same_shape && ours.iter().zip(theirs.iter()).all(|(a, b)| a.0 == b.0 && are_equal(a.1, b.1))
    }
}
