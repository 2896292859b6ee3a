//! What containers mount.

use super::{Name, Ordered};
use crate::source::Field;

pub struct Mount<'a> {
    pub at: Field<'a>,
    /// Absolute.
    pub path: String,
    pub source: Volume,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Volume {
    Disk(usize),
    Scratch(String),
    /// One key of a store as a file, or all as a folder.
    Store(usize, Option<String>),
}

/// What becomes a secret.
pub struct Store<'a> {
    pub name: Name<'a>,
    pub kind: StoreKind,
    pub entries: Ordered<String, (Field<'a>, Vec<u8>)>,
    /// Without this, it is configuration that may be committed.
    pub is_sensitive: bool,
}

/// The one key of a [`StoreKind::File`].
pub const PAYLOAD: &str = "payload";

impl<'a> Store<'a> {
    pub fn new(name: Name<'a>, kind: StoreKind, is_sensitive: bool) -> Store<'a> {
        Store { name, kind, entries: Default::default(), is_sensitive }
    }

    pub fn file(name: Name<'a>, bytes: Vec<u8>, is_sensitive: bool) -> Store<'a> {
        let (at, mut store) = (name.at, Store::new(name, StoreKind::File, is_sensitive));
        store.entries.insert(PAYLOAD.to_owned(), (at, bytes));
        store
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoreKind {
    Dictionary,
    File,
    /// A Docker `config.json`, under any one key.
    Registry,
    /// It is not in the input, and keeps its name.
    External,
}

/// What becomes a volume set.
pub struct Disk<'a> {
    pub name: Name<'a>,
    pub bytes: Option<u64>,
    pub is_fast: bool,
    /// Each replica has its own. Otherwise all that mount it see the same files.
    pub is_per_replica: bool,
}
