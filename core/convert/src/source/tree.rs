//! The whole input in one array, with a mark on each value that has been read.

use std::cell::{Cell, LazyCell, OnceCell, RefCell};
use std::ops::Range;

use foldhash::HashMap;

use super::{Field, Node, Value};
use crate::report::{Location, Place, Report, Rule, Severity};

/// Up to this, looking through a map is quicker than searching it.
const SMALL_MAP: usize = 32;

pub struct Tree<'a> {
    pub report: &'a Report,
    pub(super) slots: Vec<Slot>,
    roots: usize,
    /// The keys of each large map, in order.
    sorted: HashMap<usize, Vec<usize>>,
    /// Keys that a map was asked for and lacks, from which a misspelt one is told.
    pub(super) missed: RefCell<Vec<(usize, &'static str)>>,
}

pub(super) struct Slot {
    pub parent: Option<usize>,
    /// Empty in a list.
    pub key: String,
    pub place: Place,
    pub shape: Shape,
    pub state: Cell<State>,
    /// How findings name it, if it is a service or an object.
    pub subject: OnceCell<String>,
}

impl Slot {
    /// A slip in the YAML may have joined a key to its value, which may be a secret.
    fn shown_key(&self) -> &str {
        if self.key.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) { &self.key } else { "…" }
    }

    pub fn name(&self) -> String {
        if self.key.is_empty() { "this".to_owned() } else { format!("`{}`", self.shown_key()) }
    }
}

pub(super) enum Shape {
    Null,
    Scalar { text: String, is_plain: bool },
    List(Range<usize>),
    Map(Range<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Unread,
    /// What is in this map or list answers for itself.
    Opened,
    /// It is carried over, has no effect or is reported, with all that is in it.
    Done,
}

impl<'a> Tree<'a> {
    pub fn new(documents: Vec<Node>, report: &'a Report) -> Tree<'a> {
        let mut tree = Tree {
            report,
            slots: Vec::new(),
            roots: documents.len(),
            sorted: HashMap::default(),
            missed: RefCell::default(),
        };
        tree.add(None, documents.into_iter().map(|node| (String::new(), node)).collect());
        tree
    }

    /// Siblings stand side by side.
    fn add(&mut self, parent: Option<usize>, children: Vec<(String, Node)>) -> Range<usize> {
        let (start, mut values) = (self.slots.len(), Vec::with_capacity(children.len()));
        for (key, Node { place, value }) in children {
            let (state, subject) = (Cell::new(State::Unread), OnceCell::new());
            self.slots.push(Slot { parent, key, place, shape: Shape::Null, state, subject });
            values.push(value);
        }
        let range = start..self.slots.len();
        for (id, value) in range.clone().zip(values) {
            self.slots[id].shape = match value {
                Value::Null => Shape::Null,
                Value::Plain(text) => Shape::Scalar { text, is_plain: true },
                Value::Text(text) => Shape::Scalar { text, is_plain: false },
                Value::List(items) => {
                    Shape::List(self.add(Some(id), items.into_iter().map(|item| (String::new(), item)).collect()))
                }
                Value::Map(map) => Shape::Map(self.add(Some(id), map.into_iter().collect())),
            };
        }
        if let Some(parent) = parent.filter(|_| range.len() > SMALL_MAP) {
            let mut sorted: Vec<usize> = range.clone().collect();
            sorted.sort_by_key(|id| &self.slots[*id].key);
            self.sorted.insert(parent, sorted);
        }
        range
    }

    /// The child of `map` that has this key.
    pub(super) fn find(&self, map: usize, mut children: Range<usize>, key: &str) -> Option<usize> {
        if children.len() <= SMALL_MAP {
            return children.find(|id| self.slots[*id].key == key);
        }
        let sorted = self.sorted.get(&map)?;
        Some(sorted[sorted.binary_search_by_key(&key, |id| &self.slots[*id].key).ok()?])
    }

    pub fn roots(&'a self) -> impl Iterator<Item = Field<'a>> {
        (0..self.roots).map(|id| Field::new(self, id))
    }

    /// Reports each field that no code has read.
    pub fn report_unread(&self) {
        // Most input has no such field.
        let missed = LazyCell::new(|| {
            let mut missed = self.missed.take();
            missed.sort_by_key(|(map, _)| *map);
            missed
        });
        let mut pending: Vec<usize> = (0..self.roots).collect();
        while let Some(id) = pending.pop() {
            let slot = &self.slots[id];
            match (slot.state.get(), &slot.shape) {
                (State::Done, _) => {}
                (State::Opened, Shape::List(children) | Shape::Map(children)) => pending.extend(children.clone()),
                _ => {
                    let start = missed.partition_point(|(map, _)| Some(*map) < slot.parent);
                    let known = missed[start..].iter().take_while(|(map, _)| Some(*map) == slot.parent);
                    let help = match aileron_lint::nearest(&slot.key, known.map(|(_, key)| *key)) {
                        Some(meant) => format!("did you mean `{meant}`?"),
                        None => "if the app needs it, look for its like with `aileron explain workload`".to_owned(),
                    };
                    let message = format!("{} is not known here, and is left out", slot.name());
                    self.report.add(self.locate(id), Rule::UnknownField, Severity::Warning, message, help);
                }
            }
        }
    }

    pub(super) fn locate(&self, mut id: usize) -> Location {
        let (place, mut steps) = (self.slots[id].place, Vec::new());
        while let slot @ Slot { parent: Some(parent), subject, .. } = &self.slots[id]
            && subject.get().is_none()
        {
            steps.push(match &self.slots[*parent].shape {
                Shape::List(items) => format!("[{}]", id - items.start),
                _ => format!(".{}", slot.shown_key()),
            });
            id = *parent;
        }
        let path: String = steps.into_iter().rev().collect();
        Location {
            place,
            subject: self.slots[id].subject.get().cloned(),
            path: path.trim_start_matches('.').to_owned(),
        }
    }
}
