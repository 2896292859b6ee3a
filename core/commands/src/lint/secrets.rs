//! The secrets of all files. Making them searchable is costly, and most input has no finding to mask them in.

use aileron_manifest::redact::{Found, Secrets};

use super::alone::CheckedFile;
use crate::input::Input;

pub(super) struct FoundSecrets {
    searchable: Secrets,
    waiting: Vec<Found>,
    are_needed: bool,
}

impl FoundSecrets {
    pub fn new(input: &Input) -> FoundSecrets {
        FoundSecrets { searchable: input.secrets(), waiting: Vec::new(), are_needed: false }
    }

    /// From the first finding on, the work is done at once, while other instances are busy too.
    pub fn take_from(&mut self, files: &mut [CheckedFile]) {
        for file in files {
            self.waiting.append(&mut file.secrets);
            self.are_needed |= !file.findings.is_empty();
        }
        if self.are_needed {
            self.all();
        }
    }

    pub fn all(&mut self) -> &Secrets {
        self.searchable.extend(std::mem::take(&mut self.waiting));
        &self.searchable
    }
}
