//! `aileron lint`, and the same check before anything is written or printed for a cluster.

mod alone;
mod cached;
mod check;
mod finding;
mod fix;
mod locate;
mod parallel;
mod pieces;
mod secrets;
mod snippet;

use std::collections::{BTreeSet, HashSet};

use aileron_lint::{INVALID_RESOURCE, Settings};
use aileron_manifest::read::file::{File, Keep};
use aileron_model::document::Lines;
use aileron_protocol::command::{self, EnvironmentChoice, FileRole, LintTask};
use aileron_protocol::report::{self, FixedFile, LintReport, Notice};
use aileron_protocol::{Host, Problem, Severity};

use crate::cache::Cache;
use crate::error::{CommandError, input_error};
use crate::input::{Context, Input, Need, Parsed};
use crate::lookups::Lookups;
use crate::project::Project;
pub(crate) use alone::CheckedFile;
use check::{Checked, check, check_together};
use finding::Finding;
pub(crate) use parallel::check_shares;
use secrets::FoundSecrets;

/// Mending a key brings its value into view, which may need mending in turn.
const MOST_FIX_ROUNDS: usize = 8;

/// With no environment named, it checks all, and gives each finding once.
pub(crate) async fn run(host: &Host, task: LintTask, cache: Option<Cache>) -> Result<LintReport, CommandError> {
    let (LintTask { input, fix, instances }, context) = (task, Context { cache, ..Context::default() });
    let (Some(choice @ EnvironmentChoice { name: None, .. }), Some(project)) =
        (&input.environment, input.projects.first())
    else {
        return lint(host, input, fix, instances, &context).await;
    };
    let mut all = LintReport { findings: Vec::new(), files: Vec::new(), resources: 0, fixed: Vec::new() };
    let (mut seen_findings, mut seen_files) = (HashSet::new(), HashSet::new());
    for target in Project::environments_in(project)?.samples()? {
        let environment = Some(EnvironmentChoice { name: Some(target.name), ..choice.clone() });
        let report = lint(host, command::Input { environment, ..input.clone() }, fix, instances, &context).await?;
        let key = |finding: &report::Finding| (finding.rule.clone(), finding.origin.to_string(), finding.path.clone());
        let new: Vec<_> =
            report.findings.into_iter().filter(|finding| !seen_findings.contains(&key(finding))).collect();
        seen_findings.extend(new.iter().map(key));
        all.findings.extend(new);
        all.files.extend(report.files.into_iter().filter(|file| seen_files.insert(file.clone())));
        all.resources += report.resources;
    }
    Ok(all)
}

async fn lint(
    host: &Host,
    input: command::Input,
    fix: bool,
    instances: u32,
    context: &Context,
) -> Result<LintReport, CommandError> {
    let mut input = match Input::open_in(host, input, Need::Nothing, context).await {
        Err(CommandError::Problems(problems)) => return Ok(of_problems(problems)),
        input => input?,
    };
    let fixed = if fix { fix_files(&mut input)? } else { Vec::new() };
    let (settings, mut warnings) = (settings(&input)?, Vec::new());
    let Checked { findings, mut skipped, resources } = if let Some(cache) = &context.cache {
        let files = cached::check_files(&input, &settings, cache).await?;
        let members = files.iter().flat_map(|file| &file.members).filter(|member| member.is_sound);
        warnings.extend(input.blind_spots(members.map(|member| &member.resource)));
        check_together(&input, &settings, files, FoundSecrets::new(&input))
    } else if input.policies.policies.is_empty() {
        let (files, secrets) = parallel::check_files(&input, &settings, instances).await;
        check_together(&input, &settings, files, secrets)
    } else {
        let files: Vec<File> = input.parse(Keep::Documents).collect();
        let members = || files.iter().flat_map(|file| &file.members);
        let sound: Vec<_> = members().filter(|member| member.is_sound).map(|member| &member.resource).collect();
        let all: Vec<_> = members().map(|member| &member.resource).collect();
        let evaluated = input.evaluate(&sound, &all, &mut warnings).await?;
        check(&input, &settings, files, evaluated)
    };
    let findings = shown(&input, findings);
    skipped.append(&mut warnings);
    input.tell(&skipped)?;
    if resources == 0 && findings.is_empty() && skipped.is_empty() && !input.has_unread {
        return Err(CommandError::NoResources);
    }
    Ok(LintReport { findings, files: input.names(), resources: resources as u32, fixed })
}

/// What keeps an environment's files from being put together is a finding like any other.
fn of_problems(problems: Vec<Problem>) -> LintReport {
    let files: BTreeSet<String> = problems.iter().map(|problem| problem.origin.file.clone()).collect();
    let no_lines = Lines::new("");
    let finding =
        |problem| report::Finding { snippet: None, ..Finding::of_problem(INVALID_RESOURCE, problem, &no_lines).shown };
    LintReport {
        findings: problems.into_iter().map(finding).collect(),
        files: Vec::from_iter(files),
        resources: 0,
        fixed: Vec::new(),
    }
}

/// The errors and warnings on input that has been read.
pub(crate) fn findings(
    input: &Input,
    Parsed { files, evaluated }: Parsed,
) -> Result<Vec<report::Finding>, CommandError> {
    Ok(shown(input, check(input, &settings(input)?, files, evaluated).findings))
}

/// Tells of every finding, and fails unless work may go on. A link that no manifest resolves is looked up first.
pub(crate) async fn require_pass(
    input: &mut Input<'_>,
    parsed: Parsed,
    lookups: &Lookups<'_>,
) -> Result<(), CommandError> {
    let all = check(input, &settings(input)?, parsed.files, parsed.evaluated).findings;
    let (mut unresolved, certain): (Vec<_>, _) =
        all.into_iter().flatten().partition(|finding| finding.unresolved.is_some());
    let tell = |findings| {
        let findings = shown(input, vec![findings]);
        let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
        input.host.tell(Notice::Findings(findings));
        if has_error { Err(CommandError::Rejected) } else { Ok(()) }
    };
    tell(certain)?;
    lookups.read(unresolved.iter().filter_map(|finding| Some(finding.unresolved.clone()?.0))).await;
    unresolved.retain_mut(|finding| {
        let Some((target, advice)) = finding.unresolved.take() else { return true };
        if lookups.is_missing(&target) {
            finding.shown.help = Some(format!("it is not in the org either: {advice}"));
        }
        !lookups.exists(&target)
    });
    tell(unresolved)?;
    input.is_warned = true;
    Ok(())
}

/// With their places in templates. What guardrails only audit is told of here, and left out.
fn shown(input: &Input, by_file: Vec<Vec<Finding>>) -> Vec<report::Finding> {
    let mut findings: Vec<report::Finding> = by_file.into_iter().flatten().map(|finding| finding.shown).collect();
    let widths: Vec<u32> =
        findings.iter().map(|finding| finding.end_column.saturating_sub(finding.origin.position.column)).collect();
    input.trace(findings.iter_mut().map(|finding| &mut finding.origin));
    for (finding, width) in findings.iter_mut().zip(widths) {
        finding.end_column = finding.origin.position.column + width;
    }
    findings.retain(|finding| !input.is_warned || finding.severity == Severity::Error);
    input.host.tell(Notice::Findings(findings.extract_if(.., |finding| finding.severity == Severity::Audit).collect()));
    findings
}

/// Those of each project, and last those of files in none.
fn settings(input: &Input) -> Result<Vec<Settings>, Problem> {
    let mut all =
        input.projects.iter().map(|file| Ok(Project::read(file)?.lint)).collect::<Result<Vec<_>, Problem>>()?;
    all.push(Settings::default());

    for settings in &mut all {
        settings.assign(&input.rules).map_err(input_error)?;
        if input.has_unread {
            // What was left out may be just what a link is to.
            settings.assign(&["unresolved-link=off".to_owned()]).map_err(input_error)?;
        }
        for link in &input.external {
            settings.declare(link).map_err(input_error)?;
        }
    }
    Ok(all)
}

/// Makes the safe fixes in memory. They are the same whatever the policies.
fn fix_files(input: &mut Input) -> Result<Vec<FixedFile>, CommandError> {
    if let Some(stream) = input.files.iter().find(|file| file.role != FileRole::File) {
        return Err(CommandError::FixOfStream(stream.source.name.clone()));
    }
    let (settings, mut counts) = (settings(input)?, vec![0; input.files.len()]);
    for _ in 0..MOST_FIX_ROUNDS {
        let checked = check(input, &settings, input.parse(Keep::Documents), Vec::new());
        let before = counts.clone();
        for ((file, findings), count) in input.files.iter_mut().zip(&checked.findings).zip(&mut counts) {
            *count += fix::apply(&mut file.source.bytes, findings.iter().filter_map(|finding| finding.edit.as_ref()));
        }
        if counts == before {
            break;
        }
    }
    let mut fixed = Vec::new();
    for (file, fixes) in input.files.iter().zip(counts).filter(|(_, fixes)| *fixes > 0) {
        fixed.push(FixedFile { index: file.index, bytes: file.source.bytes.clone(), fixes: fixes as u32 });
    }
    Ok(fixed)
}
