//! What a rule or a policy found, given its line and column in a file.

use aileron_lint::{Finding as RuleFinding, Fix, Level, Rule};
use aileron_manifest::redact::{Secrets, without};
use aileron_manifest::resource::Resource;
use aileron_manifest::route::route_to;
use aileron_model::Object;
use aileron_model::document::{Lines, Node};
use aileron_model::link::ResourceId;
use aileron_policy::Violation;
use aileron_protocol::report::{Remedy, UnmaskedFinding};
use aileron_protocol::{Origin, Problem, Severity, report};

use super::fix::Edit;
use super::locate::{Target, locate};
use super::snippet::{self, Redactor};

/// One mistake in a file.
#[derive(Clone)]
pub(super) struct Finding {
    pub shown: report::Finding,
    pub edit: Option<Edit>,
    /// It only holds if this resource does not exist. With the help for when that is known.
    pub unresolved: Option<(ResourceId, String)>,
    /// The value that it is about, and those that its snippet may show a part of, until it is masked.
    value: Option<String>,
    values_near: Vec<String>,
}

impl Finding {
    fn new(rule: &str, summary: &str, Problem { severity, origin, message }: Problem) -> Finding {
        let shown = report::Finding {
            rule: rule.to_owned(),
            summary: summary.to_owned(),
            severity,
            message,
            help: None,
            end_column: origin.position.column,
            origin,
            resource: None,
            path: String::new(),
            snippet: None,
            fixable: false,
            remedy: None,
        };
        Finding { shown, edit: None, unresolved: None, value: None, values_near: Vec::new() }
    }

    pub fn of_problem(rule: &Rule, problem: Problem, lines: &Lines) -> Finding {
        let mut finding = Finding::new(rule.name, rule.summary, problem);
        finding.shown.snippet = snippet::of_unread(lines, finding.shown.origin.position);
        finding
    }

    fn at(mut self, resource: &Resource, path: String, target: &Target, redactor: &Redactor, lines: &Lines) -> Finding {
        self.shown.origin = Origin::new(&resource.origin.file, target.start);
        self.shown.end_column = target.end_on_line(lines).column;
        (self.shown.resource, self.shown.path) = (Some(resource.id.to_string()), path);
        self.shown.snippet = redactor.snippet(lines, target);
        Finding { value: target.value.map(str::to_owned), values_near: redactor.values_near(target), ..self }
    }

    /// Takes out the secrets of all the input, which are only known once every file is read.
    pub fn mask(&mut self, secrets: &Secrets) {
        // A message may quote any piece of its value, and a remedy may respell it.
        let value = self.value.take().unwrap_or_default();
        let pieces: Vec<String> =
            secrets.pieces(&value).flat_map(|piece| [piece.to_owned(), piece.to_ascii_lowercase()]).collect();
        let report::Finding { message, help, path, snippet, remedy, .. } = &mut self.shown;
        if let Some(Remedy::Respell((from, to)) | Remedy::Guess((from, to))) = remedy
            && (!pieces.is_empty() || secrets.are_in("", from) || secrets.are_in("", to))
        {
            *remedy = None;
        }
        for text in [message].into_iter().chain(help) {
            *text = without(&secrets.mask(text), pieces.iter().cloned());
        }
        *path = secrets.mask(path);
        let values_near = std::mem::take(&mut self.values_near);
        snippet.take_if(|snippet| values_near.iter().chain([&snippet.text]).any(|text| secrets.are_in("", text)));
    }
}

/// Its edit stays behind: fixes are made before files are shared among instances.
impl From<Finding> for UnmaskedFinding {
    fn from(Finding { shown, value, values_near, .. }: Finding) -> UnmaskedFinding {
        UnmaskedFinding { shown, value, values_near }
    }
}

impl From<UnmaskedFinding> for Finding {
    fn from(UnmaskedFinding { shown, value, values_near }: UnmaskedFinding) -> Finding {
        Finding { shown, edit: None, unresolved: None, value, values_near }
    }
}

/// Gives the findings on one resource their places.
pub(super) fn place(resource: &Resource, document: &Node, all: Vec<RuleFinding>, lines: &Lines) -> Vec<Finding> {
    let (redactor, mut findings) = (Redactor::new(document, resource), Vec::new());
    for found in all {
        let target = locate(document, resource, &found.route, found.on_key);
        let severity = if found.level == Level::Error { Severity::Error } else { Severity::Warning };
        let finding =
            Finding::new(found.rule.name, found.rule.summary, resource.origin.report(severity, found.message));
        let mut finding = finding.at(resource, found.path.to_string(), &target, &redactor, lines);
        finding.unresolved = found.unresolved;
        finding.edit = found.fix.as_ref().and_then(|fix| Edit::new(fix, &target, lines));
        finding.shown.remedy = match found.fix {
            Some(Fix::Guess { from, to }) => target.editable.map(|_| Remedy::Guess((from, to))),
            _ if finding.edit.is_none() => None,
            Some(Fix::Respell { from, to }) => Some(Remedy::Respell((from, to))),
            Some(Fix::Quote) => Some(Remedy::Quote),
            Some(Fix::Unquote) => Some(Remedy::Unquote),
            None => None,
        };
        (finding.shown.help, finding.shown.fixable) = (Some(found.help), finding.edit.is_some());
        // No rule quotes a secret's data, whose words would only garble the rule's own.
        finding.value.take_if(|_| resource.id.kind.has_secret_data);
        findings.push(finding);
    }
    findings
}

/// The same for what policies object to. `written` are the fields as the document has them.
pub(super) fn place_violations(
    resource: &Resource,
    written: &Object,
    document: &Node,
    violations: Vec<Violation>,
    lines: &Lines,
) -> Vec<Finding> {
    let (redactor, mut findings) = (Redactor::new(document, resource), Vec::new());
    for violation in violations {
        let (route, _) = route_to(&violation.path, written, resource.id.kind.schema());
        let target = locate(document, resource, &route, false);
        let problem = resource.origin.report(violation.severity(), &violation.message);
        let finding = Finding::new(&violation.rule, "A guardrail or a plugin objects to the resource.", problem);
        findings.push(finding.at(resource, violation.path.to_string(), &target, &redactor, lines));
    }
    findings
}
