//! Why a command could not run.

use std::io;
use std::path::PathBuf;

use aileron_runtime::wit::{JobError, Problem};

/// The exit code of every [`Error`] but `Rejected`. A finding, or a resource that fails or differs under
/// `--exit-code`, gives 1.
pub const COULD_NOT_RUN: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no org: pass --org, set CPLN_ORG, or name one in aileron.yaml or in your profile")]
    NoOrg,
    #[error("the input has errors")]
    Reported,
    #[error("lint or a policy objects")]
    Rejected,
    #[error("{}", .0.message)]
    Problem(Problem),
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: there is no .yaml, .yml or .json file in this folder that holds manifests", .0.display())]
    EmptyFolder(PathBuf),
    #[error("{}: this link leads to a folder above the one that is read; link to what is wanted in it", .0.display())]
    LinkToAbove(PathBuf),
    #[error(
        "{}: this is a chart, which is not read as part of a folder; name it as a PATH of its own, or list it under \
         `exclude` in aileron.yaml",
        .0.display()
    )]
    ChartInFolder(PathBuf),
    #[error("values and the other settings for charts need exactly one chart in the input, and there are {0}")]
    NotOneChart(usize),
    #[error("the Application's path, {}, leads through a link; name the real folder", .0.display())]
    LinkedApplication(PathBuf),
    #[error("cannot tell which version of its chart release {release} has, so name one with --version: {cause}")]
    InstalledVersion { release: String, cause: Box<Error> },
    #[error("there is no aileron.yaml here or above; name a PATH, or start a project with `aileron init`")]
    NoProject,
    #[error("the {flag} of {environment} is `{own}`, and --{flag} cannot move it")]
    Redirected { environment: String, flag: &'static str, own: String },
    #[error("the token of {environment} is in the variable {variable}, which is not set")]
    NoEnvironmentToken { environment: String, variable: String },
    #[error("there is no file or folder {0}; for the environment, write --env {0}")]
    EnvironmentAsPath(String),
    #[error("{}: this file is not a plan, and --out would overwrite it", .0.display())]
    PlanOverOtherFile(PathBuf),
    #[error("an environment is deleted with `aileron env delete {0}`")]
    DeleteOfEnvironment(String),
    #[error("{0} cannot be promoted to itself")]
    PromotionToItself(String),
    #[error("several projects in this org have an environment {0}; run this in the folder of the one that is meant")]
    AmbiguousEnvironment(String),
    #[error("this is a chart; write it among the sources as {{chart: PATH}}")]
    ChartAsManifests,
    #[error("it needs the `sops` program, which is not run for a repository; encrypt it for an age key too")]
    SopsInRepository,
    #[error("a saved plan would hold the password in this URL; use --username, and AILERON_REPO_PASSWORD")]
    PasswordInPlan,
    #[error("{}: this is not a plan that this version of `aileron plan --out` wrote", .0.display())]
    NotAPlan(PathBuf),
    #[error("{0}: this is not a link such as //gvc/shop, a folder with controlplane.yml in it, or a compose file")]
    NothingToInitFrom(String),
    #[error(
        "{}: the rule in .sops.yaml would leave secret values readable, so nothing was written; have it cover `data` \
         and `stringData`",
        .0.display()
    )]
    PartlyEncrypted(PathBuf),
    #[error(transparent)]
    Keys(#[from] aileron_keys::KeyError),
    #[error(transparent)]
    Client(#[from] aileron_client::Error),
    #[error("{}: it is a link, or leads outside --output-dir, so nothing was written", .0.display())]
    OutsideOutputFolder(PathBuf),
    #[error("--set-file takes KEY=FILE")]
    SetFileWithoutKey,
    #[error("{}: it is not UTF-8 text", .0.display())]
    NotText(PathBuf),
    #[error("{}: it is larger than 32 MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("--namespace is for --to crd, or for policies to match on")]
    NamespaceWithoutCrd,
    #[error("--out-dir is for Terraform and Pulumi, and --output for manifests")]
    FlagForOtherForm,
    #[error("{}: it exists, and nothing was written; choose another --out-dir", .0.display())]
    Exists(PathBuf),
    #[error("{}: cannot write the fixes: {cause}", path.display())]
    Fix { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Refused(String),
    #[error("the policy files hold no Guardrail or Plugin")]
    NoPolicies,
    #[error(
        "{0} and {1} are under different `policy`, `org` or `gvc` settings in aileron.yaml; give each to a command of its own"
    )]
    MixedProjects(String, String),
    #[error("{} and {} are both settings for one folder; merge them into aileron.yaml", .0.display(), .1.display())]
    TwoProjects(PathBuf, PathBuf),
    #[error("{}: there is no test case, since no file in this folder is named *.test.yaml", .0.display())]
    NoTests(PathBuf),
    #[error("{}: name a plugin's folder with lower-case letters, digits and `-`, such as team-tags", .0.display())]
    UnfitPluginName(PathBuf),
    #[error("{0:?} cannot be the name of a file; give one with --output")]
    UnfitFileName(String),
    #[error("{}: {cause}", path.display())]
    Create { path: PathBuf, cause: io::Error },
    #[error("{}: there is no Cargo.toml, app.py or plugin.js here; `aileron plugin new` starts a plugin", .0.display())]
    NothingToBuild(PathBuf),
    #[error("the plugin does not build: {0}")]
    Build(String),
    #[error("{source_name}: {cause}")]
    Plugin { source_name: String, cause: aileron_runtime::policy::LoadError },
    #[error(transparent)]
    Template(#[from] aileron_chart_loader::TemplateError),
    #[error("{0}")]
    Chart(String),
    #[error(transparent)]
    Registry(#[from] aileron_registry::RegistryError),
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    #[error("cannot start {what}: {cause}")]
    Start { what: String, cause: io::Error },
    #[error(transparent)]
    Settings(#[from] aileron_client::SettingsError),
    #[error(transparent)]
    Engine(#[from] aileron_runtime::EngineError),
    #[error(transparent)]
    Lsp(#[from] aileron_lsp::ServerError),
    #[error(transparent)]
    Sandbox(#[from] aileron_sandbox::Error),
}

impl From<JobError> for Error {
    fn from(error: JobError) -> Error {
        match error {
            JobError::Reported => Error::Reported,
            JobError::Rejected => Error::Rejected,
            JobError::Chart(cause) => Error::Chart(cause),
            JobError::Other(cause) => Error::Refused(cause),
        }
    }
}
