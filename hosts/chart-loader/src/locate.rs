//! What a user or a `Chart.yaml` writes, to where the chart is.

use std::fmt;
use std::path::{Path, PathBuf};

use aileron_registry::shown;
use aileron_runtime::chart::ChartError;
use url::Url;

use crate::{Options, TemplateError, is_chart};

/// Where the vendor publishes its catalog.
pub const CATALOG: &str = "oci://ghcr.io/controlplane-com/templates";

/// A chart as a user names it.
#[derive(Clone, Default)]
pub struct Reference {
    /// A path, a URL, `oci://…`, `catalog/NAME`, `REPO/NAME`, or a name in `repository`.
    pub chart: String,
    /// A version or a range. Empty, or `latest`, is the newest that is no prerelease.
    pub version: String,
    /// `--repo`.
    pub repository: Option<String>,
    /// `--devel`: the newest may be a prerelease.
    pub takes_prereleases: bool,
}

pub enum Place {
    /// A folder or an archive.
    Path(PathBuf),
    /// A folder with one for each version, as the catalog's Git repository has.
    Versions(PathBuf),
    Remote(Remote),
}

pub enum Remote {
    Archive(Url),
    /// The URL ends with `/`.
    Repository(Url, String),
    Oci(String),
}

/// Where charts are by name.
pub enum Source {
    /// Of the catalog's Git repository.
    Checkout(PathBuf),
    /// The URL ends with `/`.
    Repository(Url),
    Oci(String),
}

impl Source {
    /// For the catalog's address, what stands in for it.
    pub fn of(repository: &str, options: &Options) -> Result<Source, TemplateError> {
        let mirror = options.catalog.as_deref().filter(|_| repository.trim_end_matches('/') == CATALOG);
        let repository = mirror.unwrap_or(repository).trim_end_matches('/');
        Ok(match repository.split_once("://") {
            None if mirror.is_some() => Source::Checkout(repository.into()),
            Some(("oci", _)) => Source::Oci(repository.to_owned()),
            _ => Source::Repository(web_address(&format!("{repository}/"))?),
        })
    }
}

/// The name in `@NAME` or `alias:NAME`.
pub fn alias(repository: &str) -> Option<&str> {
    repository.strip_prefix('@').or(repository.strip_prefix("alias:"))
}

/// The range that a user's `--version` stands for.
pub fn range_of(version: &str) -> &str {
    if version == "latest" { "" } else { version }
}

impl Reference {
    /// The chart's name, if this leaves a choice among its versions. A path, an archive, a tag or a digest does not.
    pub fn name_among_versions(&self, options: &Options) -> Option<String> {
        if let Some((_, name)) = self.in_added_repository() {
            return Some(name.to_owned());
        }
        let has_versions = match Place::of(self, options).ok()? {
            Place::Path(_) | Place::Remote(Remote::Archive(_)) => false,
            Place::Versions(_) | Place::Remote(Remote::Repository(..) | Remote::Oci(_)) => true,
        };
        self.chart.rsplit('/').next().filter(|name| has_versions && is_name(name)).map(str::to_owned)
    }

    /// The names of the repository and of the chart, if this can only mean a repository of `helm repo add`.
    pub fn in_added_repository(&self) -> Option<(&str, &str)> {
        let names = match &self.repository {
            Some(repository) => (alias(repository)?, self.chart.as_str()),
            None => self.chart.split_once('/').filter(|(first, _)| *first != "catalog" && !first.contains(':'))?,
        };
        let is_path = self.repository.is_none() && (names.0.is_empty() || Path::new(&self.chart).exists());
        (!is_path && !names.0.starts_with('.') && is_name(names.1)).then_some(names)
    }

    pub(crate) fn range(&self) -> &str {
        match range_of(&self.version) {
            "" if self.takes_prereleases => ">=0.0.0-0",
            range => range,
        }
    }

    /// Whether a PATH of `render` and its kin names a chart, and not manifests.
    pub fn is_named_by(path: &Path) -> bool {
        let text = path.to_string_lossy();
        let is_remote = ["oci://", "https://", "http://", "catalog/"].iter().any(|start| text.starts_with(start));
        is_chart(path)
            || text.ends_with(".tgz")
            || text.ends_with(".tar.gz")
            || is_remote && !Reference::is_manifest(path) && !path.exists()
    }

    /// By its ending. If there is no such file, it is mistyped and no chart.
    pub fn is_manifest(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending == *known))
    }
}

impl Place {
    pub fn of(reference: &Reference, options: &Options) -> Result<Place, TemplateError> {
        let (chart, path) = (reference.chart.as_str(), Path::new(&reference.chart));
        Ok(match (&reference.repository, chart.strip_prefix("catalog/")) {
            (Some(repository), _) => Place::in_repository(repository, chart, options)?,
            _ if path.exists() && !reference.version.is_empty() => {
                return Err(TemplateError::VersionOfPath(path.to_owned()));
            }
            _ if path.exists() => Place::Path(path.to_owned()),
            (_, Some(name)) => Place::in_repository(CATALOG, name, options)?,
            _ if chart.starts_with("oci://") => {
                match chart.strip_prefix(CATALOG).and_then(|rest| rest.strip_prefix('/')) {
                    Some(name) if is_name(name) => Place::in_repository(CATALOG, name, options)?,
                    _ => Place::Remote(Remote::Oci(chart.to_owned())),
                }
            }
            _ if chart.contains("://") => Place::Remote(Remote::Archive(web_address(chart)?)),
            _ => return Err(TemplateError::Missing(path.to_owned())),
        })
    }

    pub fn in_repository(repository: &str, name: &str, options: &Options) -> Result<Place, TemplateError> {
        if !is_name(name) {
            return Err(TemplateError::BadName(name.to_owned()));
        }
        let address = format!("{}/{name}", repository.trim_end_matches('/'));
        let address = if repository.starts_with("oci://") { address } else { shown(&web_address(&address)?) };
        if options.sources.as_ref().is_some_and(|sources| !sources.iter().any(|source| is_within(&address, source))) {
            return Err(TemplateError::NotAllowed(address));
        }
        Ok(match Source::of(repository, options)? {
            Source::Checkout(folder) => Place::Versions(folder.join(name).join("versions")),
            Source::Oci(address) => Place::Remote(Remote::Oci(format!("{address}/{name}"))),
            Source::Repository(url) => Place::Remote(Remote::Repository(url, name.to_owned())),
        })
    }

    /// Its scheme, host and port.
    pub fn server(&self) -> Option<String> {
        match self {
            Place::Path(_) | Place::Versions(_) => None,
            Place::Remote(Remote::Archive(url) | Remote::Repository(url, _)) => {
                Some(url.origin().ascii_serialization())
            }
            Place::Remote(Remote::Oci(reference)) => Some(Vec::from_iter(reference.split('/').take(3)).join("/")),
        }
    }

    pub fn blame(&self, cause: ChartError) -> TemplateError {
        TemplateError::At { place: self.to_string(), cause }
    }
}

/// A server may read `..` or an escape as a step out.
fn is_within(address: &str, source: &str) -> bool {
    let source = if source == "catalog" { CATALOG } else { source.trim_end_matches('/') };
    let rest = address.strip_prefix(source).filter(|_| source.contains("://"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') && !rest.contains("..") && !rest.contains('%'))
}

/// It becomes part of a path or a URL.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn web_address(text: &str) -> Result<Url, TemplateError> {
    Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme())).ok_or(TemplateError::BadRepository)
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Path(path) | Place::Versions(path) => path.display().fmt(f),
            Place::Remote(remote) => remote.fmt(f),
        }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remote::Archive(url) => f.write_str(&shown(url)),
            Remote::Repository(url, name) => write!(f, "{}{name}", shown(url)),
            Remote::Oci(reference) => f.write_str(reference),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_below_a_source_is_allowed() {
        let sources =
            ["catalog", "configMap", "https://a.example/charts/", "oci://r.example/team/db"].map(str::to_owned);
        let options = Options { sources: Some(sources.into()), ..Options::default() };
        let is_allowed = |repository| Place::in_repository(repository, "db", &options).is_ok();
        assert!(
            [CATALOG, "https://a.example/charts", "https://a.example/charts/x/", "oci://r.example/team"]
                .into_iter()
                .all(is_allowed)
        );
        let outside = [
            "https://a.example/charts-2",
            "https://a.example/charts/../x",
            "https://a.example/charts/..%2fx",
            "https://a.example@b.example/charts",
            "http://a.example/charts",
            "oci://r.example",
            "/etc",
        ];
        assert!(!outside.into_iter().any(is_allowed));
    }
}
