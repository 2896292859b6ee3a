//! Lint over files: the rules' findings, each with its place and a snippet that is safe to show.

mod finding;
mod fix;
mod locate;
mod snippet;
mod survey;

use aileron_lint::{SettingError, Settings};

use crate::policy::{Call, Screening};
use crate::problem::{Origin, Problem, Severity};
use crate::project::Project;
use crate::read::{Defaults, Source};
pub use finding::Finding;
pub use snippet::Snippet;
use survey::survey;

/// Mending a key brings its value into view, which may need mending in turn.
const MOST_FIX_ROUNDS: usize = 8;

/// What to check, and how.
#[derive(Debug, Default)]
pub struct Job {
    /// The manifests.
    pub inputs: Vec<Input>,
    /// The `aileron.yaml` files that they are under.
    pub projects: Vec<Source>,
    /// `NAME=LEVEL`, over what the projects say.
    pub rules: Vec<String>,
    /// Links to what exists without a manifest, besides the projects' own.
    pub external: Vec<String>,
    /// The org and GVC of what names none.
    pub defaults: Defaults,
    /// The policies. Their answers are about the files as they are, so there must be none under `fix`.
    pub screening: Screening,
    /// Make the safe fixes, and report what is left.
    pub fix: bool,
}

/// One file of manifests.
#[derive(Debug)]
pub struct Input {
    /// The file.
    pub source: Source,
    /// Its project, as an index into [`Job::projects`].
    pub project: Option<usize>,
}

/// What was found.
#[derive(Debug, Default)]
pub struct Checked {
    /// By file and position.
    pub findings: Vec<Finding>,
    /// The documents that are not Control Plane resources, and the policies that could not tell what they match.
    pub skipped: Vec<Problem>,
    /// If there are any, their answers are needed first, and nothing else here counts.
    pub calls: Vec<Call>,
    /// How many resources were checked.
    pub resources: usize,
    /// The files that fixes changed.
    pub fixed: Vec<Fixed>,
}

/// A file after its fixes.
#[derive(Debug)]
pub struct Fixed {
    /// Its index in [`Job::inputs`].
    pub input: usize,
    /// Its new content.
    pub bytes: Vec<u8>,
    /// How many fixes were made.
    pub fixes: usize,
}

/// Checks the inputs as one set. The error is a setting that cannot be used.
pub fn check(mut job: Job) -> Result<Checked, Problem> {
    let mut settings = job.projects.iter().map(|it| Ok(Project::read(it)?.lint)).collect::<Result<Vec<_>, _>>()?;
    settings.push(Settings::default());
    for settings in &mut settings {
        override_settings(settings, &job).map_err(|error| Origin::default().report(Severity::Error, error))?;
    }
    let mut fixes = vec![0; job.inputs.len()];
    let (mut checked, mut findings) = survey(&job, &settings);
    for _ in 0..if job.fix { MOST_FIX_ROUNDS } else { 0 } {
        let before: usize = fixes.iter().sum();
        for ((input, findings), count) in job.inputs.iter_mut().zip(&findings).zip(&mut fixes) {
            *count += fix::apply(&mut input.source.bytes, findings.iter().filter_map(|it| it.edit.as_ref()));
        }
        if before == fixes.iter().sum::<usize>() {
            break;
        }
        (checked, findings) = survey(&job, &settings);
    }
    let changed = job.inputs.into_iter().zip(fixes).enumerate().filter(|(_, (_, fixes))| *fixes > 0);
    checked.fixed = changed.map(|(input, (it, fixes))| Fixed { input, bytes: it.source.bytes, fixes }).collect();
    Ok(Checked { findings: findings.into_iter().flatten().collect(), ..checked })
}

fn override_settings(settings: &mut Settings, job: &Job) -> Result<(), SettingError> {
    settings.assign(&job.rules)?;
    job.external.iter().try_for_each(|link| settings.declare(link))
}
