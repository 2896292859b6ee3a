//! A resource as rules see it.

use std::ops::Deref;

use aileron_model::link::ResourceId;
use aileron_model::schema::Field;
use serde_json::Value;

use crate::at::{At, lookup, split_first};
use crate::rule::Rule;
use crate::settings::EVERY_RULE;
use crate::{IGNORE_TAG, MANAGEMENT_TAG, Subject};

pub(crate) struct Manifest<'a> {
    subject: Subject<'a>,
    pub name: At<'a>,
    /// Filled in by [`crate::walk::walk`].
    pub references: Vec<Reference<'a>>,
    ignored: Vec<&'a str>,
}

/// A link, or a `cpln://` URI, that names a resource.
pub(crate) struct Reference<'a> {
    pub at: At<'a>,
    pub field: &'static Field,
    pub target: ResourceId,
}

impl<'a> Manifest<'a> {
    pub fn new(subject: Subject<'a>, name: &'a Value) -> Manifest<'a> {
        let mut manifest = Manifest { subject, name: At::new(name), references: Vec::new(), ignored: Vec::new() };
        manifest.ignored = manifest.ignored_names().collect();
        manifest.ignored.extend((manifest.tag(MANAGEMENT_TAG).text() == Some("observe")).then_some(EVERY_RULE));
        manifest
    }

    /// The rules that hold for it.
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        let is_ignored =
            |group: &str, rule: &Rule| self.ignored.iter().any(|name| [rule.name, group, EVERY_RULE].contains(name));
        let on = self.settings.rules_on(self.id.kind).iter();
        on.filter(move |(group, rule)| !is_ignored(group, rule)).map(|(_, rule)| *rule)
    }

    /// The rules and groups that it asks to leave out.
    pub fn ignored_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.tag(IGNORE_TAG).text().unwrap_or_default();
        names.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty())
    }

    /// What is under keys that dots separate.
    pub fn get(&self, keys: &str) -> At<'a> {
        let (key, rest) = split_first(keys);
        let first = lookup(self.subject.fields, key).map(At::new).unwrap_or_default();
        rest.map_or(first, |rest| first.get(rest))
    }

    pub fn tag(&self, key: &str) -> At<'a> {
        self.get("tags").key(key)
    }

    /// Whether a tag that lifts one of the platform's limits is there, and does not say no.
    pub fn has_switch(&self, key: &str) -> bool {
        self.tag(key).value.is_some_and(|value| value != false && value != "false")
    }

    /// The resource that the link or URI at this place names.
    pub fn resolve(&self, link: At) -> Option<ResourceId> {
        self.id.resolve(link.text()?)
    }
}

impl<'a> Deref for Manifest<'a> {
    type Target = Subject<'a>;

    fn deref(&self) -> &Subject<'a> {
        &self.subject
    }
}
