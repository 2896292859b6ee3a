//! One look at the input: each file by itself, and then all resources together.
//!
//! A finding across resources has its document read again.

use std::collections::BTreeMap;

use aileron_controller::check_provider_configs;
use aileron_lint::{Finding as RuleFinding, INVALID_RESOURCE, Settings};
use aileron_manifest::read::file::{File, Member, documents_at};
use aileron_manifest::read::second_definitions;
use aileron_manifest::resource::Resource;
use aileron_model::document::{self, Content, Lines, Node, Position};
use aileron_policy::Evaluated;
use aileron_protocol::{Problem, Source};

use super::alone::{CheckedFile, settings_of, subject};
use super::finding::{Finding, place};
use super::secrets::FoundSecrets;
use crate::input::Input;

pub(super) struct Checked {
    /// For each file, by position.
    pub findings: Vec<Vec<Finding>>,
    /// The documents that are not Control Plane resources.
    pub skipped: Vec<Problem>,
    pub resources: usize,
}

/// The last of `settings` is for files in no project. `evaluated` is for each sound resource, if there are policies.
pub(super) fn check(
    whole: &Input,
    settings: &[Settings],
    parsed: impl IntoIterator<Item = File>,
    evaluated: Vec<Evaluated>,
) -> Checked {
    let mut evaluated = evaluated.into_iter();
    let files =
        whole.files.iter().zip(parsed).map(|(file, read)| {
            CheckedFile::new(&file.source, settings_of(file.project, settings), read, &mut evaluated)
        });
    check_together(whole, settings, files.collect(), FoundSecrets::new(whole))
}

/// The same, for files that have each been checked by itself.
pub(super) fn check_together(
    whole: &Input,
    settings: &[Settings],
    mut files: Vec<CheckedFile>,
    mut secrets: FoundSecrets,
) -> Checked {
    let skipped = files.iter_mut().flat_map(|file| std::mem::take(&mut file.skipped)).collect();
    secrets.take_from(&mut files);
    let sound = files.iter().enumerate().flat_map(|(index, file)| {
        file.members.iter().filter(|member| member.is_sound).map(move |member| (index, &member.resource))
    });
    let (file_of, resources): (Vec<usize>, Vec<_>) = sound.unzip();
    let mut problems = check_provider_configs(whole.files.iter().map(|file| &file.source));
    for (index, problem) in second_definitions(resources) {
        problems[file_of[index]].push(problem);
    }

    let subjects = files.iter().zip(&whole.files).flat_map(|(file, input)| {
        file.members.iter().map(|member| subject(member, settings_of(input.project, settings)))
    });
    let mut by_member = aileron_lint::check_across(&subjects.collect::<Vec<_>>()).into_iter();
    let resources = by_member.len();
    let all = files.into_iter().zip(&whole.files).zip(problems);
    let mut findings: Vec<_> =
        all.map(|((file, input), problems)| finish(file, &input.source, problems, &mut by_member)).collect();
    for (file, findings) in whole.files.iter().zip(&mut findings) {
        findings.retain(|finding| !file.has_stand_in_at(finding.shown.origin.position));
        for finding in findings {
            finding.mask(secrets.all());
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

/// Takes what was found across resources for each of the file's own, and gives all its findings in order. `problems`
/// are its second definitions, and what is wrong with its ProviderConfigs.
fn finish(
    mut file: CheckedFile,
    source: &Source,
    problems: Vec<Problem>,
    by_member: &mut impl Iterator<Item = Vec<RuleFinding>>,
) -> Vec<Finding> {
    let mut waiting: BTreeMap<Position, Vec<(&Resource, _)>> = BTreeMap::new();
    for ((Member { resource, .. }, trail), mut found) in file.members.iter().zip(&file.trails).zip(by_member) {
        if let Some(trail) = trail {
            trail.explain(&mut found, resource.id.kind.schema());
        }
        if !found.is_empty() {
            waiting.entry(resource.origin.position).or_default().push((resource, found));
        }
    }
    if !waiting.is_empty() || !problems.is_empty() {
        let text = document::decode(&source.bytes).unwrap_or_default();
        let (lines, no_lines) = (Lines::new(&text), Lines::new(""));
        file.findings
            .extend(problems.into_iter().map(|problem| Finding::of_problem(INVALID_RESOURCE, problem, &lines)));
        let mut place_in = |document: &Node, members: Vec<(&Resource, _)>, lines| {
            file.findings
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
    file.findings.sort_by_key(|finding| finding.shown.origin.position);
    file.findings
}
