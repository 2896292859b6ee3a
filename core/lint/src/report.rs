//! What rules say, and how that becomes findings.

use std::collections::HashMap;

use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::Field;
use serde_json::Value;

use crate::at::{At, credential_start};
use crate::manifest::Manifest;
use crate::rule::{Level, Rule};

/// The most findings of one rule on one resource.
pub const MOST_FINDINGS: usize = 100;

/// One mistake. Nothing in it quotes a secret's value.
pub struct Finding {
    /// The rule that found it.
    pub rule: &'static Rule,
    /// A warning or an error.
    pub level: Level,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// The field, with list items named by their keys.
    pub path: FieldPath,
    /// The same field, for finding it in a document.
    pub route: Vec<Turn>,
    /// It is about the field's key rather than its value.
    pub on_key: bool,
    /// An edit that mends it, and has only one possible meaning.
    pub fix: Option<Fix>,
    is_unnamed: bool,
}

/// One step down into a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Into a map.
    Key(String),
    /// Into a list.
    Index(usize),
}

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
    /// Put it in quotes.
    Quote,
    /// Take its quotes away.
    Unquote,
}

/// Collects what the rules say of one resource.
#[derive(Default)]
pub(crate) struct Report {
    rule: Option<&'static Rule>,
    counts: HashMap<&'static str, usize>,
    /// Each with the address of its value, so that only a value with a finding costs a path.
    findings: Vec<(*const Value, Finding)>,
}

/// What was just added, unless the rule has said enough.
pub(crate) struct Added<'r>(Option<&'r mut Finding>);

impl Report {
    pub fn of(&mut self, rule: &'static Rule) -> &mut Report {
        self.rule = Some(rule);
        self
    }

    pub fn add(&mut self, at: At, message: impl Into<String>, help: impl Into<String>) -> Added<'_> {
        let Some(rule) = self.rule else { return Added(None) };
        let count = self.counts.entry(rule.name).or_default();
        *count += 1;
        if *count > MOST_FINDINGS {
            return Added(None);
        }
        let (message, help, path, route) = (message.into(), help.into(), FieldPath::default(), Vec::new());
        let finding = Finding {
            rule,
            level: rule.level,
            message,
            help,
            path,
            route,
            on_key: false,
            fix: None,
            is_unnamed: false,
        };
        self.findings.push((at.anchor.map_or(std::ptr::null(), std::ptr::from_ref), finding));
        Added(self.findings.last_mut().map(|(_, finding)| finding))
    }

    pub fn finish(self, manifest: &Manifest) -> Vec<Finding> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        let mut search = Search { found: self.findings.iter().map(|it| (it.0, Vec::new())).collect(), way: Vec::new() };
        manifest.name.value.into_iter().for_each(|name| search.enter(Way::Key("name"), name, Field::any()));
        search.object(manifest.fields, manifest.id.kind.schema());
        let place = |(address, finding): (*const Value, Finding)| {
            let (route, mut steps): (_, Vec<_>) = search.found[&address].iter().map(Way::spelt).unzip();
            steps.pop_if(|_| finding.is_unnamed);
            Finding { level: manifest.settings.level(finding.rule), route, path: FieldPath(steps), ..finding }
        };
        self.findings.into_iter().map(place).collect()
    }
}

impl Added<'_> {
    pub fn on_key(mut self) -> Self {
        self.0.iter_mut().for_each(|finding| finding.on_key = true);
        self
    }

    /// Keeps the last key out of its path.
    pub fn unnamed(self) {
        self.0.into_iter().for_each(|finding| finding.is_unnamed = true);
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) {
        if let Some(finding) = self.0 {
            finding.fix = fix.into();
        }
    }
}

impl Fix {
    pub(crate) fn respell(from: &str, to: &str) -> Fix {
        Fix::Respell { from: from.to_owned(), to: to.to_owned() }
    }
}

#[derive(Clone, Copy)]
enum Way<'a> {
    Key(&'a str),
    Item { index: usize, item: &'a Value, list: &'a Field },
}

impl Way<'_> {
    fn spelt(&self) -> (Turn, Step) {
        match *self {
            Way::Key(key) => {
                (Turn::Key(key.to_owned()), Step::Field(key[..credential_start(key).unwrap_or(key.len())].to_owned()))
            }
            Way::Item { index, item, list } => (
                Turn::Index(index),
                Step::Item(
                    list.key_of(item)
                        .filter(|key| credential_start(key).is_none())
                        .unwrap_or_else(|| index.to_string()),
                ),
            ),
        }
    }
}

/// Finds the way to some values, by their addresses.
struct Search<'a> {
    found: HashMap<*const Value, Vec<Way<'a>>>,
    way: Vec<Way<'a>>,
}

impl<'a> Search<'a> {
    fn object(&mut self, object: &'a Object, field: &'a Field) {
        object.iter().for_each(|(key, value)| self.enter(Way::Key(key), value, field.child(key, object)));
    }

    fn enter(&mut self, way: Way<'a>, value: &'a Value, field: &'a Field) {
        self.way.push(way);
        if let Some(found) = self.found.get_mut(&std::ptr::from_ref(value)) {
            found.clone_from(&self.way);
        }
        match value {
            Value::Object(object) => self.object(object, field),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.enter(Way::Item { index, item, list: field }, item, field.item());
                }
            }
            _ => {}
        }
        self.way.pop();
    }
}
