//! What a rule says.

use aileron_model::link::ResourceId;
use serde_json::Value;

use crate::cursor::Cursor;

/// The most findings of one rule on one resource.
pub const MOST_FINDINGS: usize = 100;

/// An edit of one key or scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Spell it differently.
    Respell {
        /// What must be written there now.
        from: String,
        /// Its replacement, which needs no quotes.
        to: String,
    },
    /// The same for how it ends, where something else may be meant. Only an editor offers it.
    Guess {
        /// What it must end in now.
        from: String,
        /// Its replacement, which needs no quotes.
        to: String,
    },
    /// Put it in quotes.
    Quote,
    /// Take its quotes away.
    Unquote,
}

impl Fix {
    pub(crate) fn respell(from: &str, to: &str) -> Fix {
        Fix::Respell { from: from.to_owned(), to: to.to_owned() }
    }

    /// There is none with a replacement that might not be text where it is put, as a secret's key may not.
    pub(crate) fn guess(from: &str, to: &str) -> Option<Fix> {
        let is_word = to.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        is_word.then(|| Fix::Guess { from: from.to_owned(), to: to.to_owned() })
    }
}

/// What one call of one rule says.
#[derive(Default)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
}

/// A finding that has no rule, level or path yet.
pub(crate) struct Diagnostic {
    /// Of its value, so that only a value with a finding costs a path.
    pub address: *const Value,
    pub message: String,
    pub help: String,
    pub on_key: bool,
    pub fix: Option<Fix>,
    pub hides_key: bool,
    pub unresolved: Option<(ResourceId, String)>,
}

impl Report {
    pub fn add(&mut self, at: Cursor, message: impl Into<String>, help: impl Into<String>) -> &mut Diagnostic {
        // Beyond the limit, each replaces the last and is dropped later, so that memory stays bounded.
        self.diagnostics.truncate(MOST_FINDINGS);
        let address = at.anchor.map_or(std::ptr::null(), std::ptr::from_ref);
        let (message, help) = (message.into(), help.into());
        self.diagnostics.push_mut(Diagnostic {
            address,
            message,
            help,
            on_key: false,
            fix: None,
            hides_key: false,
            unresolved: None,
        })
    }
}

impl Diagnostic {
    pub fn on_key(&mut self) -> &mut Self {
        self.on_key = true;
        self
    }

    /// Keeps the last key out of its path.
    pub fn hide_key(&mut self) {
        self.hides_key = true;
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) {
        self.fix = fix.into();
    }
}
