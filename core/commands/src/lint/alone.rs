//! What one file shows by itself. Its trees are dropped once it is checked.

use std::cell::LazyCell;
use std::sync::LazyLock;

use aileron_lint::{Finding as RuleFinding, Fix, INVALID_RESOURCE, INVALID_SYNTAX, Settings, Subject};
use aileron_manifest::read::GvcUse;
use aileron_manifest::read::file::{File, Member};
use aileron_manifest::redact::{self, Found};
use aileron_model::document::{self, Lines};
use aileron_policy::{Evaluated, Trail};
use aileron_protocol::{Problem, Severity, Source};

use super::finding::{Finding, place, place_violations};
use super::fix;

#[derive(Clone, Default)]
pub(crate) struct CheckedFile {
    /// With only the fields that rules across resources read.
    pub members: Vec<Member>,
    /// For each member, how plugins changed it.
    pub trails: Vec<Option<Trail>>,
    pub(super) findings: Vec<Finding>,
    /// The documents that are not Control Plane resources.
    pub skipped: Vec<Problem>,
    pub secrets: Vec<Found>,
    pub gvcs: GvcUse,
    /// It is of an excerpt that was read at its own lines.
    pub is_in_place: bool,
}

impl CheckedFile {
    /// `all_evaluated` is for each sound resource, if there are policies.
    pub fn new(
        source: &Source,
        settings: &Settings,
        File { mut members, syntax_errors, mut problems, gvcs, .. }: File,
        all_evaluated: &mut impl Iterator<Item = Evaluated>,
    ) -> CheckedFile {
        let resources = members.iter().map(|member| &member.resource);
        let secrets = resources.flat_map(|resource| redact::find(resource.id.kind, &resource.fields)).collect();
        let skipped = problems.extract_if(.., |problem| problem.severity == Severity::Skipped).collect();
        let text = LazyCell::new(|| document::decode(&source.bytes).unwrap_or_default());
        let lines = LazyCell::new(|| Lines::new(&text));
        let (mut findings, mut trails) = (Vec::new(), Vec::new());
        for (rule, problems) in [(INVALID_SYNTAX, syntax_errors), (INVALID_RESOURCE, problems)] {
            findings.extend(problems.into_iter().map(|problem| Finding::of_problem(rule, problem, &lines)));
        }
        for member in &mut members {
            let mut evaluated = if member.is_sound { all_evaluated.next() } else { None }.unwrap_or_default();
            let (found, trail) = lint(member, settings, &mut evaluated);
            let (resource, violations) = (&member.resource, evaluated.violations);
            if let Some(document) = member.document.take() {
                let written = trail.as_ref().map_or(&resource.fields, |trail| &trail.written);
                if !violations.is_empty() {
                    findings.extend(place_violations(resource, written, &document, violations, &lines));
                }
                if !found.is_empty() {
                    findings.extend(place(resource, &document, found, &lines));
                }
            }
            trails.push(trail);
            aileron_lint::strip_unused_fields(&member.resource.id, &mut member.resource.fields);
        }
        if findings.iter().any(|finding| finding.shown.fixable) && !fix::is_rewritable(&source.bytes, &text) {
            for finding in &mut findings {
                (finding.edit, finding.shown.fixable) = (None, false);
            }
        }
        CheckedFile { members, trails, findings, skipped, secrets, gvcs, is_in_place: false }
    }

    /// Whether some document could not be read. The message may then name a line.
    pub fn has_unread(&self) -> bool {
        let of_reading = [INVALID_SYNTAX.name, INVALID_RESOURCE.name];
        self.findings.iter().any(|finding| of_reading.contains(&finding.shown.rule.as_str()))
    }

    /// Takes in a later excerpt of the same file, which counted its lines from its own start.
    pub fn append(&mut self, excerpt: CheckedFile, lines_before: u32) {
        let CheckedFile { mut members, trails, mut findings, mut skipped, secrets, .. } = excerpt;
        let origins = members.iter_mut().map(|member| &mut member.resource.origin);
        let origins = origins.chain(findings.iter_mut().map(|finding| &mut finding.shown.origin));
        for origin in origins.chain(skipped.iter_mut().map(|problem| &mut problem.origin)) {
            origin.position.line += lines_before;
        }
        self.members.extend(members);
        self.trails.extend(trails);
        self.findings.extend(findings);
        self.skipped.extend(skipped);
        self.secrets.extend(secrets);
    }
}

/// Of those of each project, and last those of files in none.
pub(super) fn settings_of(project: Option<u32>, all: &[Settings]) -> &Settings {
    static DEFAULT: LazyLock<Settings> = LazyLock::new(Settings::default);
    project.and_then(|index| all.get(index as usize)).or(all.last()).unwrap_or_else(|| &DEFAULT)
}

pub(super) fn subject<'a>(Member { resource, document, .. }: &'a Member, settings: &'a Settings) -> Subject<'a> {
    let (document, is_kubernetes) = (document.as_ref(), resource.kubernetes.is_some());
    Subject { id: &resource.id, fields: &resource.fields, document, is_kubernetes, settings }
}

/// Gives the member the fields that are to be sent, and lints those.
fn lint(member: &mut Member, settings: &Settings, evaluated: &mut Evaluated) -> (Vec<RuleFinding>, Option<Trail>) {
    if evaluated.is_unfinished {
        return (Vec::new(), None);
    }
    let as_written = aileron_lint::check_alone(subject(member, settings));
    let Some(trail) = evaluated.apply_to(&mut member.resource) else { return (as_written, None) };
    let mut found = aileron_lint::check_alone(Subject { document: None, ..subject(member, settings) });
    trail.explain(&mut found, member.resource.id.kind.schema());
    // How a value is spelt shows only in the document, and matters to kubectl whatever plugins make of it.
    for spelling in as_written.into_iter().filter(|finding| matches!(finding.fix, Some(Fix::Quote | Fix::Unquote))) {
        found.retain(|finding| (finding.rule.name, &finding.path) != (spelling.rule.name, &spelling.path));
        found.push(spelling);
    }
    (found, Some(trail))
}
