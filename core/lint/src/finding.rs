//! Turns what rules report into findings, each with its level and the path of its field.

use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::Field;
use foldhash::HashMap;
use serde_json::Value;

use crate::cursor::credential_start;
use crate::manifest::{Manifest, UNKNOWN_TAG};
use crate::report::{Diagnostic, Fix, MOST_FINDINGS, Report};
use crate::rule::{Level, Rule};
use crate::settings::Settings;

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
    pub route: Vec<PathSegment>,
    /// It is about the field's key rather than its value.
    pub on_key: bool,
    /// An edit that mends it.
    pub fix: Option<Fix>,
    /// It only holds if this resource does not exist. With the help for when that is known.
    pub unresolved: Option<(ResourceId, String)>,
}

/// One step down into a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathSegment {
    /// Into a map.
    Key(String),
    /// Into a list.
    Index(usize),
}

/// Collects what all the rules say of one resource.
#[derive(Default)]
pub(crate) struct Collector {
    counts: HashMap<&'static str, usize>,
    diagnostics: Vec<(&'static Rule, Diagnostic)>,
}

impl Collector {
    pub fn run(&mut self, rule: &'static Rule, check: impl FnOnce(&mut Report)) {
        let mut report = Report::default();
        check(&mut report);
        // Nearly every call finds nothing.
        if !report.diagnostics.is_empty() {
            self.take(rule, report);
        }
    }

    fn take(&mut self, rule: &'static Rule, report: Report) {
        for diagnostic in report.diagnostics {
            let count = self.counts.entry(rule.name).or_default();
            *count += 1;
            if *count <= MOST_FINDINGS {
                self.diagnostics.push((rule, diagnostic));
            }
        }
    }

    pub fn finish(self, manifest: &Manifest, settings: &Settings) -> Vec<Finding> {
        if self.diagnostics.is_empty() {
            return Vec::new();
        }
        let paths = self.diagnostics.iter().map(|(_, diagnostic)| (diagnostic.address, Vec::new())).collect();
        let mut search = PathSearch { paths, current: Vec::new() };
        if let Some(name) = manifest.name.value {
            search.enter(Edge::Key("name"), name, Field::any());
        }
        search.object(manifest.fields, manifest.id.kind.schema());
        let unknown = FieldPath::parse_list(manifest.tag(UNKNOWN_TAG).text().unwrap_or_default()).unwrap_or_default();
        let mut findings = Vec::new();
        for (rule, Diagnostic { address, message, help, on_key, fix, hides_key, unresolved }) in self.diagnostics {
            let (route, mut steps): (_, Vec<_>) = search.paths[&address].iter().map(Edge::steps).unzip();
            // A field that has no value yet is not missing.
            if unknown.iter().any(|field| is_at_or_in(field, &steps)) {
                continue;
            }
            if hides_key {
                steps.pop();
            }
            let (level, path) = (settings.level(rule), FieldPath(steps));
            findings.push(Finding { rule, level, message, help, path, route, on_key, fix, unresolved });
        }
        findings
    }
}

/// Whether `field` is the one at `steps`, or directly in it.
fn is_at_or_in(field: &FieldPath, steps: &[Step]) -> bool {
    (steps.len()..=steps.len() + 1).contains(&field.0.len())
        && field.0.iter().zip(steps).all(|(one, other)| one.name() == other.name())
}

/// From a value to one that is directly in it.
#[derive(Clone, Copy)]
enum Edge<'a> {
    Key(&'a str),
    Item { index: usize, item: &'a Value, list: &'a Field },
}

impl Edge<'_> {
    /// For the route and for the path. The path is shown, so it leaves out what may be a credential.
    fn steps(&self) -> (PathSegment, Step) {
        match *self {
            Edge::Key(key) => {
                let shown = &key[..credential_start(key).unwrap_or(key.len())];
                (PathSegment::Key(key.to_owned()), Step::Field(shown.to_owned()))
            }
            Edge::Item { index, item, list } => {
                let key = list.key_of(item).filter(|key| credential_start(key).is_none());
                (PathSegment::Index(index), Step::Item(key.unwrap_or_else(|| index.to_string())))
            }
        }
    }
}

/// Finds the paths of some values, by their addresses.
struct PathSearch<'a> {
    paths: HashMap<*const Value, Vec<Edge<'a>>>,
    current: Vec<Edge<'a>>,
}

impl<'a> PathSearch<'a> {
    fn object(&mut self, object: &'a Object, field: &'a Field) {
        for (key, value) in object {
            self.enter(Edge::Key(key), value, field.child(key, object));
        }
    }

    fn enter(&mut self, edge: Edge<'a>, value: &'a Value, field: &'a Field) {
        self.current.push(edge);
        if let Some(path) = self.paths.get_mut(&std::ptr::from_ref(value)) {
            path.clone_from(&self.current);
        }
        match value {
            Value::Object(object) => self.object(object, field),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.enter(Edge::Item { index, item, list: field }, item, field.item());
                }
            }
            _ => {}
        }
        self.current.pop();
    }
}
