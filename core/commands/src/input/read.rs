//! Parses the input once, and takes its resources through the policies.

use aileron_manifest::read::file::{File, Keep};
use aileron_manifest::read::{Gaps, Reading};
use aileron_manifest::redact::{self, Secrets};
use aileron_manifest::resource::Resource;
use aileron_policy::{BlindSpots, Cause, Edit, Evaluated};
use aileron_protocol::{Problem, Severity};

use super::{Input, InputFile};
use crate::error::CommandError;

/// The resources as they are to be sent.
#[derive(Default)]
pub(crate) struct Read {
    pub resources: Vec<Resource>,
    pub problems: Vec<Problem>,
    pub gaps: Gaps,
    /// What the policies object to. Lint finds the same, with exact places.
    pub violations: Vec<Problem>,
    /// For each resource, what each plugin changed, if that was asked for.
    pub edits: Vec<Vec<Edit>>,
    /// For lint, under [`Keep::Documents`].
    pub parsed: Parsed,
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub files: Vec<File>,
    /// For each sound resource in them.
    pub evaluated: Vec<Evaluated>,
}

impl Input<'_> {
    /// Each file is parsed when it is taken, unless it has been already.
    pub fn parse(&self, keep: Keep) -> impl Iterator<Item = File> {
        self.files.iter().map(move |file| self.parse_one(file, keep))
    }

    pub fn parse_one(&self, file: &InputFile, keep: Keep) -> File {
        match file.documents.take() {
            Some(nodes) => File::of_documents(&file.source, nodes, self.placing(), keep),
            None => File::read(&file.source, self.placing(), keep),
        }
    }

    /// Tells of the problems. Empty input is an error: it is more often a failed step than a wish for nothing.
    pub async fn read(&mut self, keep: Keep, with_edits: bool) -> Result<Read, CommandError> {
        let mut read = self.read_silently(keep, with_edits).await?;
        self.tell(&read.problems)?;
        self.trace(read.resources.iter_mut().map(|resource| &mut resource.origin));
        if !read.resources.is_empty() {
            return Ok(read);
        }
        let has_objects = read.problems.iter().any(|problem| problem.severity == Severity::Skipped);
        Err(if has_objects { CommandError::OnlyKubernetes } else { CommandError::NoResources })
    }

    /// The caller must tell of the problems, and stop at an error.
    pub async fn read_silently(&mut self, keep: Keep, with_edits: bool) -> Result<Read, CommandError> {
        let mut parsed = Parsed::default();
        let files = self.parse(keep).map(|file| {
            if keep == Keep::Resources {
                return file;
            }
            let copy = file.without_documents();
            parsed.files.push(file);
            copy
        });
        let Reading { mut resources, mut problems, mut gaps } = Reading::of(files);
        gaps.unknown_files.extend(self.unknown_files().cloned());
        let all: Vec<&Resource> = resources.iter().collect();
        let evaluated = self.evaluate(&all, &all, &mut problems).await?;
        if keep == Keep::Documents {
            parsed.evaluated = evaluated.clone();
        }
        let (violations, edits) = apply(evaluated, &mut resources, self.secrets(), with_edits);
        Ok(Read { resources, problems, gaps, violations, edits, parsed })
    }

    /// A warning for each policy that cannot tell whether it matches some of these.
    pub fn blind_spots<'r>(&self, resources: impl Iterator<Item = &'r Resource>) -> Vec<Problem> {
        let mut blind_spots = BlindSpots::default();
        for resource in resources {
            blind_spots.note(&self.policies, resource);
        }
        blind_spots.warnings().collect()
    }

    /// What the policies make of the `sound` ones among `all` resources. `warnings` gets the policies that could not
    /// tell what they match.
    pub async fn evaluate(
        &mut self,
        sound: &[&Resource],
        all: &[&Resource],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Evaluated>, CommandError> {
        warnings.extend(self.blind_spots(sound.iter().copied()));
        let known = self.secrets();
        let secrets = || {
            let mut secrets = known.clone();
            secrets.extend(all.iter().flat_map(|resource| redact::find(resource.id.kind, &resource.fields)).collect());
            secrets
        };
        Ok(self.policies.evaluate_all(self.host, sound, secrets).await?)
    }
}

/// Gives the resources the plugins' changes, and returns the policies' violations and the edits, both masked.
fn apply(
    evaluated: Vec<Evaluated>,
    resources: &mut [Resource],
    mut secrets: Secrets,
    with_edits: bool,
) -> (Vec<Problem>, Vec<Vec<Edit>>) {
    let (mut violations, mut edits) = (Vec::new(), Vec::new());
    // A plugin may replace a secret value, and its edit then has the written one.
    for resource in resources.iter().filter(|_| with_edits) {
        secrets.add(&resource.id, &resource.fields);
    }
    for (resource, mut evaluated) in resources.iter_mut().zip(evaluated) {
        if with_edits {
            edits.push(evaluated.edits(resource));
        }
        for violation in &evaluated.violations {
            let about = if violation.cause == Cause::Verdict { format!("{}: ", resource.id) } else { String::new() };
            violations.push(resource.origin.report(violation.severity(), about + &violation.line()));
        }
        if let Some(last) = evaluated.stages.pop() {
            resource.fields = last.fields;
        }
    }
    if with_edits || !violations.is_empty() {
        for resource in resources {
            secrets.add(&resource.id, &resource.fields);
        }
        for change in edits.iter_mut().flatten().flat_map(|edit| &mut edit.changes) {
            secrets.mask_change(change);
        }
        secrets.mask_problems(&mut violations);
    }
    (violations, edits)
}
