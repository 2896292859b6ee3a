//! The files that the host has looked up, and those that it has yet to.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::HashMap;

use super::path;
use crate::report::{Location, Report};
use crate::{Entry, Job, Wants};

pub struct Files<'a> {
    job: &'a Job,
    entries: HashMap<&'a str, &'a Entry>,
    wanted_entries: RefCell<BTreeSet<String>>,
    wanted_listings: RefCell<BTreeSet<String>>,
}

impl<'a> Files<'a> {
    pub fn new(job: &'a Job) -> Files<'a> {
        let entries = job.entries.iter().map(|(path, entry)| (path.as_str(), entry)).collect();
        Files { job, entries, wanted_entries: RefCell::default(), wanted_listings: RefCell::default() }
    }

    /// `None` until the host has looked. What is reported meanwhile is thrown away.
    pub fn entry(&self, path: &str) -> Option<&'a Entry> {
        let entry = self.entries.get(path).copied();
        if entry.is_none() {
            self.wanted_entries.borrow_mut().insert(path.to_owned());
        }
        entry
    }

    pub fn listing(&self, folder: &str) -> Option<&'a [String]> {
        let listing = self.job.listings.iter().find(|(listed, _)| listed == folder);
        if listing.is_none() {
            self.wanted_listings.borrow_mut().insert(folder.to_owned());
        }
        listing.map(|(_, paths)| paths.as_slice())
    }

    /// A file without which the input means nothing. `at` is what names it.
    pub fn required(&self, path: &str, at: impl Into<Location>, report: &Report) -> Option<&'a [u8]> {
        let cause = match self.entry(path)? {
            Entry::File(bytes) => return Some(bytes),
            Entry::Folder => "it is a folder, and not a file",
            Entry::Missing => "there is no such file",
            Entry::Unreadable(cause) => cause,
        };
        report.refuse(at, format!("cannot read {path}: {cause}"));
        None
    }

    pub fn absolute(&self, path: &str) -> String {
        path::join(&self.job.working_folder, path)
    }

    /// A path that a compose file in `base` names.
    pub fn resolve(&self, base: &str, written: &str) -> String {
        let home = self.job.variables.iter().find(|(name, _)| name == "HOME");
        match (written.strip_prefix("~/").or((written == "~").then_some("")), home) {
            (Some(rest), Some((_, home))) => path::join(home, rest),
            _ => path::join(base, written),
        }
    }

    pub fn has_wants(&self) -> bool {
        !self.wanted_entries.borrow().is_empty() || !self.wanted_listings.borrow().is_empty()
    }

    pub fn into_wants(self) -> Option<Wants> {
        self.has_wants().then(|| Wants {
            entries: self.wanted_entries.take().into_iter().collect(),
            listings: self.wanted_listings.take().into_iter().collect(),
        })
    }
}
