//! The readers' only view of the input. Taking a value marks it as read, and one of the wrong type refuses the input.

use std::str::FromStr;

use aileron_model::document::{self, Content, Position};

use super::tree::{Shape, Slot, State, Tree};
use crate::report::{Location, Place, Rule, Severity};

/// A value, or its absence. An absent one points at the nearest map that exists.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    tree: &'a Tree<'a>,
    id: usize,
    is_present: bool,
}

/// Fields that the platform has nothing like.
pub struct Unsupported {
    /// With spaces between them. `KEY=A|B` names values that ask for nothing, as `false` and an empty one always do.
    pub keys: &'static str,
    pub severity: Severity,
    pub effect: &'static str,
    pub help: &'static str,
}

impl Unsupported {
    pub const fn warning(keys: &'static str, effect: &'static str, help: &'static str) -> Unsupported {
        Unsupported { keys, severity: Severity::Warning, effect, help }
    }

    pub const fn error(keys: &'static str, effect: &'static str, help: &'static str) -> Unsupported {
        Unsupported { keys, severity: Severity::Error, effect, help }
    }
}

impl<'a> Field<'a> {
    pub(super) fn new(tree: &'a Tree<'a>, id: usize) -> Field<'a> {
        let field = Field { tree, id, is_present: true };
        if matches!(field.shape(), Shape::Null) {
            field.ignore();
            return field.absent();
        }
        field
    }

    fn absent(self) -> Field<'a> {
        Field { is_present: false, ..self }
    }

    fn slot(self) -> &'a Slot {
        &self.tree.slots[self.id]
    }

    fn shape(self) -> &'a Shape {
        if self.is_present { &self.slot().shape } else { &Shape::Null }
    }

    fn mark(self, state: State) {
        if self.is_present {
            self.slot().state.set(self.slot().state.get().max(state));
        }
    }

    fn children(self, is_map: bool) -> std::ops::Range<usize> {
        match (self.shape(), is_map) {
            (Shape::Null, _) => {}
            (Shape::Map(children), true) | (Shape::List(children), false) => {
                self.mark(State::Opened);
                return children.clone();
            }
            _ => self.expected(if is_map { "a map" } else { "a list" }),
        }
        0..0
    }

    pub fn exists(self) -> bool {
        self.is_present
    }

    /// It exists, and is not an empty text, list or map. One that is empty needs no more reading.
    pub fn is_filled(self) -> bool {
        let is_filled = match self.shape() {
            Shape::Null => false,
            Shape::Scalar { text, .. } => !text.is_empty(),
            Shape::List(children) | Shape::Map(children) => !children.is_empty(),
        };
        if !is_filled {
            self.ignore();
        }
        is_filled
    }

    /// It is accounted for, with all that is in it.
    pub fn is_settled(self) -> bool {
        self.slot().state.get() == State::Done
    }

    pub fn is_map(self) -> bool {
        matches!(self.shape(), Shape::Map(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.shape(), Shape::List(_))
    }

    pub fn is_plain(self) -> bool {
        matches!(self.shape(), Shape::Scalar { is_plain: true, .. })
    }

    pub fn key(self) -> &'a str {
        &self.slot().key
    }

    pub fn or(self, other: Field<'a>) -> Field<'a> {
        if self.exists() { self } else { other }
    }

    /// The value under keys with dots between them.
    pub fn get(self, keys: &'static str) -> Field<'a> {
        if !self.is_present {
            return self;
        }
        let (key, rest) = keys.split_at(keys.bytes().position(|byte| byte == b'.').unwrap_or(keys.len()));
        let found = self.entry(key);
        if !found.is_present {
            self.tree.missed.borrow_mut().push((self.id, key));
        }
        rest.strip_prefix('.').map_or(found, |rest| found.get(rest))
    }

    /// The value under one key.
    pub fn entry(self, key: &str) -> Field<'a> {
        let found = self.tree.find(self.id, self.children(true), key);
        found.map_or(self.absent(), |id| Field::new(self.tree, id))
    }

    /// A key whose value is null gives an absent field.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.children(true).map(|id| Field::new(self.tree, id)).map(|field| (field.key(), field))
    }

    /// It reads none of their values.
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.children(true).map(|id| self.tree.slots[id].key.as_str())
    }

    pub fn items(self) -> impl Iterator<Item = Field<'a>> {
        self.children(false).map(|id| Field::new(self.tree, id)).filter(|item| item.exists())
    }

    /// A list's items, or else the value itself.
    pub fn one_or_many(self) -> Vec<Field<'a>> {
        if self.is_list() || !self.exists() { self.items().collect() } else { vec![self] }
    }

    /// The spelling of any scalar.
    pub fn text(self) -> Option<&'a str> {
        match self.shape() {
            Shape::Null => {}
            Shape::Scalar { text, .. } => {
                self.ignore();
                return Some(text);
            }
            _ => self.expected("text"),
        }
        None
    }

    /// The same without marking it, for a value that is only a hint and must still be accounted for.
    pub fn peek(self) -> Option<&'a str> {
        if let Shape::Scalar { text, .. } = self.shape() { Some(text) } else { None }
    }

    /// A scalar's spelling, unless it is empty.
    pub fn word(self) -> Option<&'a str> {
        self.text().filter(|text| !text.is_empty())
    }

    /// The text under a key that must have one.
    pub fn required(self, keys: &'static str) -> Option<&'a str> {
        let field = self.get(keys);
        if !field.is_filled() {
            self.refuse(format!("`{keys}` is missing"));
        }
        field.word()
    }

    pub fn texts(self) -> Vec<&'a str> {
        self.items().filter_map(Field::text).collect()
    }

    /// What `parse` makes of the text. `expected` says what it takes.
    pub fn parsed<T>(self, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let parsed = parse(self.text()?);
        if parsed.is_none() {
            self.expected(expected);
        }
        parsed
    }

    pub fn number<T: FromStr>(self) -> Option<T> {
        self.parsed("a whole number within its range", |text| text.parse().ok())
    }

    pub fn flag(self) -> Option<bool> {
        self.parsed("true or false", parse_flag)
    }

    pub fn is_true(self) -> bool {
        self.flag() == Some(true)
    }

    /// One of these words.
    pub fn choice(self, choices: &[&'static str]) -> Option<&'static str> {
        let expected = format!("one of {}", choices.join(", "));
        self.parsed(&expected, |text| choices.iter().copied().find(|choice| *choice == text))
    }

    /// All of it, as it was written, for a reader that knows its types.
    pub fn document(self) -> document::Node {
        self.ignore();
        let (position, end) = (self.place().position, Position::default());
        let entry =
            |(key, field): (&str, Field)| document::Entry { key: key.into(), position, end, value: field.document() };
        let content = match self.shape() {
            Shape::Null => Content::Plain(String::new()),
            Shape::Scalar { text, is_plain: true } => Content::Plain(text.clone()),
            Shape::Scalar { text, .. } => Content::Quoted(text.clone()),
            Shape::List(_) => Content::List(self.items().map(Field::document).collect()),
            Shape::Map(_) => Content::Map(self.entries().map(entry).collect()),
        };
        document::Node { position, end, shared: false, content }
    }

    /// Nothing in it has an effect.
    pub fn ignore(self) {
        self.mark(State::Done);
    }

    /// These keys, with spaces between them, hold a scalar or a list of scalars that has no effect.
    pub fn no_effect(self, keys: &'static str) {
        for key in keys.split_ascii_whitespace().take_while(|_| self.is_present) {
            for value in self.get(key).one_or_many() {
                value.text();
            }
        }
    }

    /// Reports those of the map's fields that are in the table.
    pub fn leave_out(self, table: &[Unsupported]) {
        for Unsupported { keys, severity, effect, help } in table.iter().take_while(|_| self.is_present) {
            for spec in keys.split_ascii_whitespace() {
                let (key, harmless) = spec.split_at(spec.bytes().position(|byte| byte == b'=').unwrap_or(spec.len()));
                let field = self.get(key);
                let is_harmless = |text: &str| text == "false" || harmless.split(['=', '|']).any(|value| value == text);
                field.ignore();
                if field.is_filled() && !matches!(field.shape(), Shape::Scalar { text, .. } if is_harmless(text)) {
                    field.report(Rule::Unsupported, *severity, format!("`{key}` is left out: {effect}"), *help);
                }
            }
        }
    }

    /// Reports all of it as left out.
    pub fn reject(self, rule: Rule, severity: Severity, message: impl Into<String>, help: impl Into<String>) {
        self.ignore();
        self.report(rule, severity, message, help);
    }

    pub fn report(self, rule: Rule, severity: Severity, message: impl Into<String>, help: impl Into<String>) {
        self.tree.report.add(self, rule, severity, message.into(), help.into());
    }

    pub fn warn(self, rule: Rule, message: impl Into<String>, help: impl Into<String>) {
        self.report(rule, Severity::Warning, message, help);
    }

    pub fn error(self, rule: Rule, message: impl Into<String>, help: impl Into<String>) {
        self.report(rule, Severity::Error, message, help);
    }

    pub fn refuse(self, cause: impl ToString) {
        self.ignore();
        self.tree.report.refuse(self, cause);
    }

    /// The value is not quoted, since it may be a secret.
    fn expected(self, what: &str) {
        self.refuse(format!("{} must be {what}", self.slot().name()));
    }

    /// Findings in it will say that they are in this.
    pub fn name_subject(self, subject: String) {
        _ = self.slot().subject.set(subject);
    }

    pub fn place(self) -> Place {
        self.slot().place
    }

    /// The folder that a relative path here starts from.
    pub fn base(self) -> String {
        self.tree.report.base(self.place().file)
    }

    pub fn may_copy(self, bytes: usize) -> bool {
        self.tree.report.may_copy(self.place(), bytes)
    }
}

impl From<Field<'_>> for Location {
    fn from(field: Field) -> Location {
        field.tree.locate(field.id)
    }
}

/// As YAML 1.1 spells it.
pub fn parse_flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "y" => Some(true),
        "false" | "no" | "off" | "n" => Some(false),
        _ => None,
    }
}
