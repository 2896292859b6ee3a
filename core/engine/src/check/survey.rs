//! One look at the inputs: each file by itself, and then all resources together.
//!
//! Only one file's trees are held at a time. A finding across resources has its document read again.

use std::collections::BTreeMap;

use aileron_lint::{Fix, INVALID_RESOURCE, INVALID_SYNTAX, Settings, Subject};
use aileron_model::document::{self, Content, Lines, Node, Position};

use super::finding::{Finding, place, place_objections};
use super::{Checked, Input, Job, fix};
use crate::policy::{BlindSpots, Screened, Trail};
use crate::problem::{Problem, Severity};
use crate::read::file::{File, Keep, Member, documents_at};
use crate::read::second_definitions;
use crate::redact::{self, Found, Secrets};
use crate::resource::Resource;

struct Surveyed<'a> {
    input: &'a Input,
    settings: &'a Settings,
    members: Vec<Member>,
    /// For each member, how plugins changed it.
    trails: Vec<Option<Trail>>,
    findings: Vec<Finding>,
    second_definitions: Vec<Problem>,
}

/// What carries over from one file to the next.
struct Progress<'a> {
    job: &'a Job,
    checked: Checked,
    /// Sound resources are numbered as reading numbers them, so that one set of answers serves both.
    slots: usize,
    blind_spots: BlindSpots,
    /// What is secret in the files so far.
    secrets: Vec<Found>,
}

impl Progress<'_> {
    /// Notes the calls that it needs, if any.
    fn screen(&mut self, member: &Member) -> Screened {
        self.secrets.append(&mut redact::find(member.resource.id.kind, &member.resource.fields));
        if !member.is_sound {
            return Screened::default();
        }
        self.slots += 1;
        self.blind_spots.note(&self.job.screening, &member.resource);
        let screened = self.job.screening.screen(self.slots - 1, &member.resource);
        screened.map_err(|mut calls| self.checked.calls.append(&mut calls)).unwrap_or_default()
    }
}

/// The findings of each input. The last of `settings` is for those in no project.
pub(super) fn survey(job: &Job, settings: &[Settings]) -> (Checked, Vec<Vec<Finding>>) {
    let mut progress = Progress {
        job,
        checked: Checked::default(),
        slots: 0,
        blind_spots: BlindSpots::default(),
        secrets: Vec::new(),
    };
    let mut files = Vec::new();
    for input in &job.inputs {
        let settings = input.project.and_then(|index| settings.get(index)).or(settings.last());
        files.extend(settings.and_then(|settings| Surveyed::alone(input, settings, &mut progress)));
    }
    let Progress { mut checked, blind_spots, secrets: found, .. } = progress;
    // Most input has nothing to mask.
    let secrets = std::cell::LazyCell::new(|| {
        let mut secrets = Secrets::default();
        secrets.extend(found);
        secrets
    });
    if !checked.calls.is_empty() {
        checked.calls.iter_mut().for_each(|call| call.mind(|text| secrets.recur_in(text)));
        return (checked, Vec::new());
    }
    checked.skipped.extend(blind_spots.warnings());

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
    let mut findings: Vec<_> = files.into_iter().map(|file| file.finish(&mut by_member)).collect();
    findings.iter_mut().flatten().for_each(|finding| finding.mask(&secrets));
    (checked, findings)
}

fn subject<'a>(Member { resource, document, .. }: &'a Member, settings: &'a Settings) -> Subject<'a> {
    let (document, is_kubernetes) = (document.as_ref(), resource.kubernetes.is_some());
    Subject { id: &resource.id, fields: &resource.fields, document, is_kubernetes, settings }
}

/// Gives the member the fields that are to be sent, and lints those.
fn lint(
    member: &mut Member,
    settings: &Settings,
    screened: &mut Screened,
) -> (Vec<aileron_lint::Finding>, Option<Trail>) {
    if screened.is_unfinished {
        return (Vec::new(), None);
    }
    let as_written = aileron_lint::check_alone(subject(member, settings));
    let Some(trail) = screened.apply_to(&mut member.resource) else { return (as_written, None) };
    let mut found = aileron_lint::check_alone(Subject { document: None, ..subject(member, settings) });
    trail.explain(&mut found, member.resource.id.kind.schema());
    // How a value is spelt shows only in the document, and matters to kubectl whatever plugins make of it.
    for spelling in as_written.into_iter().filter(|it| matches!(it.fix, Some(Fix::Quote | Fix::Unquote))) {
        found.retain(|it| (it.rule.name, &it.path) != (spelling.rule.name, &spelling.path));
        found.push(spelling);
    }
    (found, Some(trail))
}

impl<'a> Surveyed<'a> {
    /// `None` once answers are missing, since all is done again with them.
    fn alone(input: &'a Input, settings: &'a Settings, progress: &mut Progress) -> Option<Self> {
        let text = document::decode(&input.source.bytes);
        let File { mut members, syntax_errors, problems, .. } =
            File::read(&input.source.name, text.as_deref(), &progress.job.defaults, Keep::Documents);
        let screened: Vec<_> = members.iter().map(|member| progress.screen(member)).collect();
        if !progress.checked.calls.is_empty() {
            return None;
        }
        let text = text.as_deref().unwrap_or_default();
        let lines = std::cell::LazyCell::new(|| Lines::new(text));

        let (left_out, errors): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|it| it.severity == Severity::Skipped);
        progress.checked.skipped.extend(left_out);
        let problems = syntax_errors.into_iter().map(|it| (INVALID_SYNTAX, it));
        let problems = problems.chain(errors.into_iter().map(|it| (INVALID_RESOURCE, it)));
        let mut findings: Vec<_> = problems.map(|(rule, it)| Finding::of_problem(rule, it, &lines)).collect();
        let mut trails = Vec::new();
        for (member, mut screened) in members.iter_mut().zip(screened) {
            let (found, trail) = lint(member, settings, &mut screened);
            let (resource, objections) = (&member.resource, screened.objections);
            if let Some(document) = member.document.take() {
                let written = trail.as_ref().map_or(&resource.fields, |trail| &trail.written);
                if !objections.is_empty() {
                    findings.extend(place_objections(resource, written, &document, objections, &lines));
                }
                if !found.is_empty() {
                    findings.extend(place(resource, &document, found, &lines));
                }
            }
            trails.push(trail);
            aileron_lint::lighten(&member.resource.id, &mut member.resource.fields);
        }
        if findings.iter().any(Finding::is_fixable) && !fix::is_rewritable(&input.source.bytes, text) {
            findings.iter_mut().for_each(|finding| finding.edit = None);
        }
        Some(Surveyed { input, settings, members, trails, findings, second_definitions: Vec::new() })
    }

    /// Takes what was found across resources for each of its own, and gives all its findings in order.
    fn finish(mut self, by_member: &mut impl Iterator<Item = Vec<aileron_lint::Finding>>) -> Vec<Finding> {
        let mut waiting: BTreeMap<Position, Vec<(&Resource, _)>> = BTreeMap::new();
        for ((Member { resource, .. }, trail), mut found) in self.members.iter().zip(&self.trails).zip(by_member) {
            trail.iter().for_each(|trail| trail.explain(&mut found, resource.id.kind.schema()));
            if !found.is_empty() {
                waiting.entry(resource.origin.position).or_default().push((resource, found));
            }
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
