//! Why a chart was not rendered.

use std::io;
use std::path::PathBuf;

use aileron_registry::RegistryError;
use aileron_runtime::chart::ChartError;

/// Why a chart was not rendered. It may have several lines, and holds no credential.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum TemplateError {
    #[error(transparent)]
    Chart(#[from] ChartError),
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error("{place}: {cause}")]
    At { place: String, cause: ChartError },
    #[error("{}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: it is not a chart, since it has no Chart.yaml", .0.display())]
    NotAChart(PathBuf),
    #[error(
        "{}: there is no such chart; a chart is a folder, a .tgz, a URL, oci://…, catalog/NAME, or REPO/NAME after \
        `helm repo add`",
        .0.display()
    )]
    Missing(PathBuf),
    #[error("{}: it is neither a plain file nor a folder", .0.display())]
    Irregular(PathBuf),
    #[error("{}: it leads outside the repository", .0.display())]
    Outside(PathBuf),
    #[error("{}: the chart is larger than {limit} MiB; leave files out with .helmignore", path.display())]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{}: --version is for a chart in a repository, a registry or the catalog", .0.display())]
    VersionOfPath(PathBuf),
    #[error("{0:?} is not a chart's name")]
    BadName(String),
    #[error("the catalog has no chart {name:?}; {}", hint(similar.as_deref()))]
    NotInCatalog { name: String, similar: Option<String> },
    #[error("a repository is a URL that starts with https://, http://, oci:// or, in Chart.yaml, file://")]
    BadRepository,
    #[error("there is no repository {0:?}; `helm repo add` adds one")]
    NotAdded(String),
    #[error("the names of `helm repo add` are not known here; write the repository's URL")]
    NamesNotRead,
    #[error("{0} is not among the operator's chart sources")]
    NotAllowed(String),
    #[error("it is not in charts/, and has no `repository`")]
    NoRepository,
    #[error("a chart that came in an archive cannot depend on a folder")]
    FolderOfArchive,
    #[error("{0} does not have the digest that the repository's index gives")]
    WrongDigest(String),
    #[error("{}: the dependency {name}: {cause}", chart.display())]
    Dependency { chart: PathBuf, name: String, cause: Box<TemplateError> },
    #[error("the chart has more than {0} dependencies; does it depend on itself?")]
    TooManyDependencies(usize),
    #[error("the system gives no random bytes: {0}")]
    NoRandomness(String),
}

fn hint(similar: Option<&str>) -> String {
    match similar {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`aileron catalog list` shows those that it has".to_owned(),
    }
}
