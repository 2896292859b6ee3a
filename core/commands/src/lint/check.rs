//! One look at the input: each file by itself, and then all resources together.
//!
//! A file's trees are dropped once it is checked. A finding across resources has its document read again.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use aileron_lint::{Finding as RuleFinding, Fix, INVALID_RESOURCE, INVALID_SYNTAX, Settings, Subject};
use aileron_manifest::read::file::{File, Member, documents_at};
use aileron_manifest::read::second_definitions;
use aileron_manifest::redact;
use aileron_manifest::resource::Resource;
use aileron_model::document::{self, Content, Lines, Node, Position};
use aileron_policy::{Evaluated, Trail};
use aileron_protocol::{Problem, Severity, Source};

use super::finding::{Finding, place, place_violations};
use super::fix;
use crate::input::Input;

pub(super) struct Checked {
    /// For each file, by position.
    pub findings: Vec<Vec<Finding>>,
    /// The documents that are not Control Plane resources.
    pub skipped: Vec<Problem>,
    pub resources: usize,
}

struct CheckedFile<'a> {
    source: &'a Source,
    settings: &'a Settings,
    members: Vec<Member>,
    /// For each member, how plugins changed it.
    trails: Vec<Option<Trail>>,
    findings: Vec<Finding>,
    second_definitions: Vec<Problem>,
}

/// The last of `settings` is for files in no project. `evaluated` is for each sound resource, if there are policies.
pub(super) fn check(
    whole: &Input,
    settings: &[Settings],
    parsed: impl IntoIterator<Item = File>,
    evaluated: Vec<Evaluated>,
) -> Checked {
    let (mut files, mut skipped, mut found) = (Vec::new(), Vec::new(), Vec::new());
    let mut evaluated = evaluated.into_iter();
    for (input, mut file) in whole.files.iter().zip(parsed) {
        let of_project = input.project.and_then(|index| settings.get(index as usize));
        let Some(settings) = of_project.or(settings.last()) else { continue };
        for Member { resource, .. } in &file.members {
            found.append(&mut redact::find(resource.id.kind, &resource.fields));
        }
        skipped.extend(file.problems.extract_if(.., |problem| problem.severity == Severity::Skipped));
        files.push(CheckedFile::alone(&input.source, settings, file, &mut evaluated));
    }

    let sound = files.iter().enumerate().flat_map(|(index, file)| {
        file.members.iter().filter(|member| member.is_sound).map(move |member| (index, &member.resource))
    });
    let (file_of, resources): (Vec<usize>, Vec<_>) = sound.unzip();
    for (index, problem) in second_definitions(resources).collect::<Vec<_>>() {
        files[file_of[index]].second_definitions.push(problem);
    }

    let subjects = files.iter().flat_map(|file| file.members.iter().map(|member| subject(member, file.settings)));
    let mut by_member = aileron_lint::check_across(&subjects.collect::<Vec<_>>()).into_iter();
    let resources = by_member.len();
    let mut findings: Vec<_> = files.into_iter().map(|file| file.finish(&mut by_member)).collect();
    // Most input has nothing to mask.
    let secrets = LazyCell::new(|| {
        let mut secrets = whole.secrets();
        secrets.extend(found);
        secrets
    });
    for (file, findings) in whole.files.iter().zip(&mut findings) {
        findings.retain(|finding| !file.has_stand_in_at(finding.shown.origin.position));
        for finding in findings {
            finding.mask(&secrets);
            // The line that has the variable is not the one in the snippet.
            let position = finding.shown.origin.position;
            finding
                .shown
                .snippet
                .take_if(|_| file.source_map.as_ref().is_some_and(|map| map.is_from_variable(position)));
            // What was written anew is not the file on disk.
            if file.source_map.is_some() || whole.environment.is_some() {
                (finding.edit, finding.shown.fixable) = (None, false);
            }
        }
    }
    Checked { findings, skipped, resources }
}

fn subject<'a>(Member { resource, document, .. }: &'a Member, settings: &'a Settings) -> Subject<'a> {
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

impl<'a> CheckedFile<'a> {
    fn alone(
        source: &'a Source,
        settings: &'a Settings,
        File { mut members, syntax_errors, problems, .. }: File,
        all_evaluated: &mut impl Iterator<Item = Evaluated>,
    ) -> Self {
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
        CheckedFile { source, settings, members, trails, findings, second_definitions: Vec::new() }
    }

    /// Takes what was found across resources for each of its own, and gives all its findings in order.
    fn finish(mut self, by_member: &mut impl Iterator<Item = Vec<RuleFinding>>) -> Vec<Finding> {
        let mut waiting: BTreeMap<Position, Vec<(&Resource, _)>> = BTreeMap::new();
        for ((Member { resource, .. }, trail), mut found) in self.members.iter().zip(&self.trails).zip(by_member) {
            if let Some(trail) = trail {
                trail.explain(&mut found, resource.id.kind.schema());
            }
            if !found.is_empty() {
                waiting.entry(resource.origin.position).or_default().push((resource, found));
            }
        }
        if !waiting.is_empty() || !self.second_definitions.is_empty() {
            let text = document::decode(&self.source.bytes).unwrap_or_default();
            let (lines, no_lines) = (Lines::new(&text), Lines::new(""));
            let twice = self.second_definitions.into_iter();
            self.findings.extend(twice.map(|problem| Finding::of_problem(INVALID_RESOURCE, problem, &lines)));
            let mut place_in = |document: &Node, members: Vec<(&Resource, _)>, lines| {
                self.findings
                    .extend(members.into_iter().flat_map(|(resource, found)| place(resource, document, found, lines)));
            };
            documents_at(&text, &waiting.keys().copied().collect::<Vec<_>>(), |document| {
                place_in(document, waiting.remove(&document.position).unwrap_or_default(), &lines);
            });
            // No finding is lost over a document that does not read by itself, though it can only point at its start.
            for (position, members) in waiting {
                let empty = Node { position, end: position, shared: true, content: Content::Map(Vec::new()) };
                place_in(&empty, members, &no_lines);
            }
        }
        self.findings.sort_by_key(|finding| finding.shown.origin.position);
        self.findings
    }
}
