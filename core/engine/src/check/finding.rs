//! What a rule found, given its place in a file.

use aileron_lint::{Level, Rule};
use aileron_model::Object;
use aileron_model::document::{Lines, Node, Position};

use super::fix::Edit;
use super::locate;
use super::snippet::{self, Snippet};
use crate::policy::{Objection, route_to};
use crate::problem::{Origin, Problem, Severity};
use crate::redact::{Secrets, without};
use crate::resource::Resource;

/// One mistake in a file. Nothing in it shows a secret's value.
#[derive(Debug)]
pub struct Finding {
    /// The rule's name.
    pub rule: String,
    /// What the rule finds, in one sentence.
    pub summary: &'static str,
    /// An error, a warning or an audit.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it, unless the message says.
    pub help: Option<String>,
    /// Where it starts.
    pub origin: Origin,
    /// Where it ends, on the same line.
    pub end: Position,
    /// The resource, as messages name it.
    pub resource: Option<String>,
    /// The field; empty for the whole resource.
    pub path: String,
    /// Its line, if that can be shown.
    pub snippet: Option<Snippet>,
    pub(super) edit: Option<Edit>,
    /// The value that it is about, and those that its snippet may show a part of, until it is masked.
    value: Option<String>,
    values_near: Vec<String>,
}

impl Finding {
    /// Whether [`super::Job::fix`] mends it.
    pub fn is_fixable(&self) -> bool {
        self.edit.is_some()
    }

    /// Takes out the secrets of all the input, which are only known once every file is read.
    pub(super) fn mask(&mut self, secrets: &Secrets) {
        // A message may quote any piece of its value, and a remedy may respell it.
        let value = self.value.take().unwrap_or_default();
        let pieces: Vec<String> =
            secrets.pieces(&value).flat_map(|piece| [piece.to_owned(), piece.to_ascii_lowercase()]).collect();
        for text in [&mut self.message].into_iter().chain(&mut self.help) {
            *text = without(&secrets.mask(text), pieces.clone());
        }
        self.path = secrets.mask(&self.path);
        let values_near = std::mem::take(&mut self.values_near);
        self.snippet.take_if(|snippet| values_near.iter().chain([&snippet.text]).any(|text| secrets.are_in("", text)));
    }

    pub(super) fn of_problem(rule: &'static Rule, problem: Problem, lines: &Lines) -> Finding {
        let Problem { severity, origin, message } = problem;
        Finding {
            rule: rule.name.to_owned(),
            summary: rule.summary,
            severity,
            message,
            help: None,
            end: origin.position,
            resource: None,
            path: String::new(),
            snippet: snippet::of_unread(lines, origin.position),
            origin,
            edit: None,
            value: None,
            values_near: Vec::new(),
        }
    }
}

/// Gives the findings on one resource their places.
pub(super) fn place(
    resource: &Resource,
    document: &Node,
    found: Vec<aileron_lint::Finding>,
    lines: &Lines,
) -> Vec<Finding> {
    let censor = snippet::Censor::new(document, resource);
    let place_one = |finding: aileron_lint::Finding| {
        let target = locate::locate(document, resource, &finding.route, finding.on_key);
        Finding {
            rule: finding.rule.name.to_owned(),
            summary: finding.rule.summary,
            severity: if finding.level == Level::Error { Severity::Error } else { Severity::Warning },
            origin: Origin::new(&resource.origin.file, target.start),
            end: target.end_on_line(lines),
            resource: Some(resource.id.to_string()),
            path: finding.path.to_string(),
            snippet: censor.snippet(lines, &target),
            edit: finding.fix.and_then(|fix| Edit::new(&fix, &target, lines)),
            message: finding.message,
            help: Some(finding.help),
            // No rule quotes a secret's data, whose words would only garble the rule's own.
            value: target.value.filter(|_| !resource.id.kind.has_secret_data).map(str::to_owned),
            values_near: censor.values_near(&target),
        }
    };
    found.into_iter().map(place_one).collect()
}

/// The same for what policies object to. `written` are the fields as the document has them.
pub(super) fn place_objections(
    resource: &Resource,
    written: &Object,
    document: &Node,
    objections: Vec<Objection>,
    lines: &Lines,
) -> Vec<Finding> {
    let censor = snippet::Censor::new(document, resource);
    let place_one = |objection: Objection| {
        let (route, _) = route_to(&objection.path, written, resource.id.kind.schema());
        let target = locate::locate(document, resource, &route, false);
        Finding {
            summary: "A guardrail or a plugin objects to the resource.",
            severity: objection.severity(),
            origin: Origin::new(&resource.origin.file, target.start),
            end: target.end_on_line(lines),
            resource: Some(resource.id.to_string()),
            path: objection.path.to_string(),
            snippet: censor.snippet(lines, &target),
            rule: objection.rule,
            message: objection.message,
            help: None,
            edit: None,
            value: target.value.map(str::to_owned),
            values_near: censor.values_near(&target),
        }
    };
    objections.into_iter().map(place_one).collect()
}
