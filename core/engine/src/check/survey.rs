//! One look at the inputs: each file by itself, and then all resources together.
//!
//! Only one file's trees are held at a time. A finding across resources has its document read again.

use std::collections::BTreeMap;

use aileron_lint::{INVALID_RESOURCE, INVALID_SYNTAX, Settings, Subject};
use aileron_model::document::{self, Content, Lines, Node, Position};

use super::finding::{Finding, place};
use super::{Checked, Input, Job, fix};
use crate::problem::{Problem, Severity};
use crate::read::file::{File, Keep, Member, documents_at};
use crate::read::{Defaults, second_definitions};
use crate::resource::Resource;

struct Surveyed<'a> {
    input: &'a Input,
    settings: &'a Settings,
    members: Vec<Member>,
    findings: Vec<Finding>,
    second_definitions: Vec<Problem>,
}

/// The findings of each input. The last of `settings` is for those in no project.
pub(super) fn survey(job: &Job, settings: &[Settings]) -> (Checked, Vec<Vec<Finding>>) {
    let (mut checked, mut files) = (Checked::default(), Vec::new());
    for input in &job.inputs {
        let settings = input.project.and_then(|index| settings.get(index)).or(settings.last());
        files.extend(settings.map(|settings| Surveyed::alone(input, settings, &job.defaults, &mut checked.skipped)));
    }

    let sound = files.iter().enumerate().flat_map(|(index, file)| {
        file.members.iter().filter(|member| member.is_sound).map(move |member| (index, &member.resource))
    });
    let (file_of, resources): (Vec<usize>, Vec<_>) = sound.unzip();
    for (index, problem) in second_definitions(resources).collect::<Vec<_>>() {
        files[file_of[index]].second_definitions.push(problem);
    }

    let subjects = files.iter().flat_map(|file| file.members.iter().map(|member| subject(member, file.settings)));
    let by_member = aileron_lint::check_across(&subjects.collect::<Vec<_>>());
    checked.resources = by_member.len();
    let mut by_member = by_member.into_iter();
    (checked, files.into_iter().map(|file| file.finish(&mut by_member)).collect())
}

fn subject<'a>(Member { resource, document, .. }: &'a Member, settings: &'a Settings) -> Subject<'a> {
    let (document, is_kubernetes) = (document.as_ref(), resource.kubernetes.is_some());
    Subject { id: &resource.id, fields: &resource.fields, document, is_kubernetes, settings }
}

impl<'a> Surveyed<'a> {
    fn alone(input: &'a Input, settings: &'a Settings, defaults: &Defaults, skipped: &mut Vec<Problem>) -> Self {
        let text = document::decode(&input.source.bytes);
        let File { mut members, syntax_errors, problems, .. } =
            File::read(&input.source.name, text.as_deref(), defaults, Keep::Documents);
        let text = text.as_deref().unwrap_or_default();
        let lines = std::cell::LazyCell::new(|| Lines::new(text));

        let (left_out, errors): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|it| it.severity == Severity::Skipped);
        skipped.extend(left_out);
        let problems = syntax_errors.into_iter().map(|it| (INVALID_SYNTAX, it));
        let problems = problems.chain(errors.into_iter().map(|it| (INVALID_RESOURCE, it)));
        let mut findings: Vec<_> = problems.map(|(rule, it)| Finding::of_problem(rule, it, &lines)).collect();
        for member in &mut members {
            let found = aileron_lint::check_alone(subject(member, settings));
            if let Some(document) = member.document.take().filter(|_| !found.is_empty()) {
                findings.extend(place(&member.resource, &document, found, &lines));
            }
            aileron_lint::lighten(&member.resource.id, &mut member.resource.fields);
        }
        if findings.iter().any(Finding::is_fixable) && !fix::is_rewritable(&input.source.bytes, text) {
            findings.iter_mut().for_each(|finding| finding.edit = None);
        }
        Surveyed { input, settings, members, findings, second_definitions: Vec::new() }
    }

    /// Takes what was found across resources for each of its own, and gives all its findings in order.
    fn finish(mut self, by_member: &mut impl Iterator<Item = Vec<aileron_lint::Finding>>) -> Vec<Finding> {
        let mut waiting: BTreeMap<Position, Vec<(&Resource, _)>> = BTreeMap::new();
        for (Member { resource, .. }, found) in self.members.iter().zip(by_member).filter(|it| !it.1.is_empty()) {
            waiting.entry(resource.origin.position).or_default().push((resource, found));
        }
        if !waiting.is_empty() || !self.second_definitions.is_empty() {
            let text = document::decode(&self.input.source.bytes).unwrap_or_default();
            let (lines, no_lines) = (Lines::new(&text), Lines::new(""));
            let twice = self.second_definitions.into_iter();
            self.findings.extend(twice.map(|problem| Finding::of_problem(INVALID_RESOURCE, problem, &lines)));
            let mut place_in = |document: &Node, members: Vec<(&Resource, _)>, lines| {
                self.findings.extend(members.into_iter().flat_map(|(it, found)| place(it, document, found, lines)));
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
        self.findings.sort_by_key(|finding| finding.origin.position);
        self.findings
    }
}
