//! A scope as a command's input, with its policies in force.

use std::rc::Rc;

use aileron_commands::offline::digest;
use aileron_protocol::command::{self, EnvironmentChoice, FileRole, InputFile};
use aileron_protocol::policy::PolicySet;
use aileron_protocol::{Problem, Setting, Source};

use crate::diagnostics;
use crate::error::EditorError;
use crate::workspace::{Content, Found, Project, Reach, Scope};

pub(super) async fn policy_files(scope: &Scope<'_>) -> Result<Vec<Rc<Source>>, EditorError> {
    let mut all = Vec::new();
    for path in scope.policy() {
        let found = scope.at(&path, Reach::Everything).await?;
        if found.is_empty() {
            return Err(EditorError::EmptyFolder(path));
        }
        all.extend(found);
    }
    if scope.workspace.is_dedicated {
        let found = scope.at(&scope.root, Reach::OneProject).await?;
        all.extend(found.into_iter().filter(|file| scope.files.class(file).has_policies));
    }
    all.sort_by(|one, other| one.name.split('/').cmp(other.name.split('/')));
    all.dedup_by(|one, other| one.name == other.name);
    Ok(all)
}

/// With a digest of the policies. Without `environment`, it is of all that the project has.
pub(super) async fn of(
    scope: &Scope<'_>,
    policy_files: &[Rc<Source>],
    environment: Option<String>,
) -> Result<(command::Input, u64), EditorError> {
    let policies = enforce(scope, policy_files).await?;
    let texts: Vec<&[u8]> = policy_files.iter().map(|file| &file.bytes[..]).collect();
    let digest = digest((texts, format!("{:?}", policies.policies)));
    let [org, gvc] = scope.defaults().map(|value| Some(Setting { value: value?, from_flag: false }));
    let (rules, seed) = (scope.workspace.rules.clone(), scope.workspace.seed.clone());
    let mut input = command::Input { org, gvc, policies, rules, expands: true, ..command::Input::default() };
    (input.lasting_seed, input.seed) = (Some(seed.clone()), seed);

    let mut index_of = |project: Option<&Project>| {
        let file = scope.named(&project?.file);
        let known = input.projects.iter().position(|other| other.name == file.name);
        if known.is_none() {
            input.projects.push(file);
        }
        Some(known.unwrap_or(input.projects.len() - 1) as u32)
    };
    let project = index_of(scope.projects.first());
    match &scope.content {
        Content::Nothing => {}
        Content::Environments(_) => {
            input.environment =
                Some(EnvironmentChoice { name: environment, vars: Vec::new(), secret_prefix: String::new() });
        }
        Content::Chart => {
            let source = Source { name: "the chart (rendered)".to_owned(), bytes: Vec::new() };
            input.files.push(InputFile { source, role: FileRole::Chart, project, is_policy: false });
        }
        Content::Manifests(found) => {
            let file = |Found { file, project }: &Found| InputFile {
                source: scope.named(file),
                role: FileRole::File,
                project: index_of(project.as_deref()),
                is_policy: policy_files.iter().any(|policy| policy.name == file.name),
            };
            input.files = found.iter().map(file).collect();
        }
    }
    Ok((input, digest))
}

/// Any policy that cannot be loaded fails them all.
async fn enforce(scope: &Scope<'_>, files: &[Rc<Source>]) -> Result<PolicySet, EditorError> {
    if files.is_empty() {
        return Ok(PolicySet::default());
    }
    let mut read = aileron_policy::read(&Vec::from_iter(files.iter().map(|file| scope.named(file))));
    let mut problems = std::mem::take(&mut read.problems);
    let titles: Vec<String> = read.definitions.iter().map(|policy| policy.rule.replacen('/', " ", 1)).collect();
    let (set, faults) =
        scope.files.host.enforce_policies(read, files.iter().map(|file| file.name.clone()).collect()).await?;
    for (title, faults) in titles.iter().zip(faults) {
        problems.extend(
            faults.into_iter().map(|fault| Problem { message: format!("{title}: {}", fault.message), ..fault }),
        );
    }
    if problems.iter().any(Problem::is_error) {
        return Err(EditorError::Diagnosed(diagnostics::of_command(scope, Vec::new(), problems).await));
    }
    if titles.is_empty() { Err(EditorError::NoPolicies) } else { Ok(set) }
}
