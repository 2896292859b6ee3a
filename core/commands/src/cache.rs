//! What an editor's checks remember, so that a keystroke costs little more than the file that it changed.
//!
//! Everything is stored under a digest of all that it depends on. So nothing is ever out of date, only unused.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use aileron_manifest::read::file::File;
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::input::Composed;
use crate::lint::CheckedFile;

/// What so many checks in a row have not used is dropped. An editor may take turns among a few projects.
const ROUNDS_KEPT: u32 = 8;

/// Its clones share what it holds.
#[derive(Clone, Default)]
pub struct Cache {
    pub(crate) pieces: Rc<Memo<CheckedFile>>,
    pub(crate) composed: Rc<Memo<Rc<Composed>>>,
    pub(crate) identities: Rc<Memo<Rc<File>>>,
    /// Stands for the policies' own text, which an input does not have.
    pub(crate) policies: u64,
}

impl Cache {
    /// For the next check, under policies with this digest.
    pub fn next_round(&self, policies: u64) -> Cache {
        self.pieces.next_round();
        self.composed.next_round();
        self.identities.next_round();
        Cache { policies, ..self.clone() }
    }
}

/// Values by the digests of their keys.
pub struct Memo<T> {
    round: Cell<u32>,
    /// Each with the round that last used it.
    entries: RefCell<HashMap<u64, (u32, T)>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo { round: Cell::default(), entries: RefCell::default() }
    }
}

impl<T: Clone> Memo<T> {
    /// Drops what has not been used for a while.
    pub fn next_round(&self) {
        let round = self.round.get().wrapping_add(1);
        self.round.set(round);
        self.entries.borrow_mut().retain(|_, (used, _)| round.wrapping_sub(*used) <= ROUNDS_KEPT);
    }

    /// What is stored under a [`digest`].
    pub fn get(&self, key: u64) -> Option<T> {
        let mut entries = self.entries.borrow_mut();
        let (used, value) = entries.get_mut(&key)?;
        *used = self.round.get();
        Some(value.clone())
    }

    /// Stores a copy, and gives the value back.
    pub fn insert(&self, key: u64, value: T) -> T {
        self.entries.borrow_mut().insert(key, (self.round.get(), value.clone()));
        value
    }
}

/// A key for a [`Memo`].
pub fn digest(key: impl Hash) -> u64 {
    FixedState::default().hash_one(key)
}
