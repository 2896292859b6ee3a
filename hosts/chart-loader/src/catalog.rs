//! What the catalog has, in each of its forms: a checkout, a chart repository or a registry.

use std::path::Path;

use aileron_registry::{Access, RegistryError, chart_metadata, chart_names, chart_versions, download};
use aileron_runtime::chart::ChartError;
use url::Url;

use crate::access::Standing;
use crate::locate::{Place, Source, is_name, range_of};
use crate::{AllowedPaths, CATALOG, Renderer, TemplateError, disk, wit};

/// The charts of controlplane-com/templates at 0547eb5, since the vendor's registry does not list them.
const KNOWN_NAMES: &str = include_str!("catalog-names.txt");
/// The least Jaro-Winkler similarity of a name that is suggested.
const SIMILAR: f64 = 0.8;

/// The charts of the catalog.
pub struct CatalogListing {
    /// The newest version of each, by name.
    pub charts: Vec<wit::Summary>,
    /// False if the registry was only asked for the names that this program knows.
    pub is_complete: bool,
}

/// One version of a chart in the catalog.
pub struct CatalogChart {
    /// That version.
    pub summary: wit::Summary,
    /// All of the chart's versions, newest first.
    pub versions: Vec<String>,
    /// Its `values.yaml`, as it is written.
    pub values: String,
}

impl Renderer {
    /// Every chart of the catalog.
    pub fn list_catalog(&self) -> Result<CatalogListing, TemplateError> {
        let (mut charts, is_complete) = match Source::of(CATALOG, &self.options)? {
            Source::Checkout(folder) => (self.list_checkout(&folder)?, true),
            Source::Repository(url) => (self.index(&url)?.into_iter().map(|(newest, _)| newest).collect(), true),
            Source::Oci(address) => {
                let (names, is_complete) = names_in_registry(&address, &self.registry_access());
                (self.list_registry(&address, &names)?, is_complete)
            }
        };
        charts.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(CatalogListing { charts, is_complete })
    }

    /// The chart of this name, at the newest version in `range`.
    pub fn catalog_chart(&self, name: &str, range: &str) -> Result<CatalogChart, TemplateError> {
        let versions = self.versions_in_catalog(name)?;
        let place = Place::in_repository(CATALOG, name, &self.options)?;
        let version = match range_of(range) {
            "" => self.newest(&versions).map(Option::unwrap_or_default),
            range => self.component.pick(&versions, range),
        };
        let version = version.map_err(|cause| place.blame(cause))?;
        let found = self.find(&place.into(), &version, Standing::Named)?;
        let (summary, values) = self.component.describe(&found.0)?;
        Ok(CatalogChart { summary, versions, values })
    }

    /// Newest first. There is at least one.
    fn versions_in_catalog(&self, name: &str) -> Result<Vec<String>, TemplateError> {
        let source = Source::of(CATALOG, &self.options)?;
        let versions = match &source {
            _ if !is_name(name) => Vec::new(),
            Source::Checkout(folder) => versions_in(&folder.join(name))?,
            Source::Repository(url) => {
                let found = self.index(url)?.into_iter().find(|(newest, _)| newest.name == name);
                found.map(|(_, versions)| versions).unwrap_or_default()
            }
            Source::Oci(address) => match chart_versions(&format!("{address}/{name}"), &self.registry_access()) {
                Err(RegistryError::NotFound(_)) => Vec::new(),
                // A repository's name has no capitals.
                Err(RegistryError::BadReference(_)) if name != name.to_lowercase() => Vec::new(),
                // The vendor's registry is public, and refuses access to what it does not have.
                Err(RegistryError::Unauthorized { .. })
                    if address == CATALOG && !known_names().any(|known| known == name) =>
                {
                    Vec::new()
                }
                versions => versions?,
            },
        };
        let versions = self.component.newest_first(&versions)?;
        if !versions.is_empty() {
            return Ok(versions);
        }
        let names = match &source {
            Source::Checkout(folder) => charts_in(folder)?,
            Source::Repository(url) => self.index(url)?.into_iter().map(|(newest, _)| newest.name).collect(),
            Source::Oci(address) => names_in_registry(address, &self.registry_access()).0,
        };
        Err(TemplateError::NotInCatalog { name: name.to_owned(), similar: most_similar(name, &names) })
    }

    fn newest(&self, versions: &[String]) -> Result<Option<String>, ChartError> {
        match self.component.pick(versions, "") {
            // A chart that has only prereleases is in the catalog too.
            Err(ChartError::Faulty(_)) => Ok(self.component.newest_first(versions)?.into_iter().next()),
            picked => picked.map(Some),
        }
    }

    fn index(&self, repository: &Url) -> Result<Vec<(wit::Summary, Vec<String>)>, TemplateError> {
        Ok(self.component.charts_in(&download(repository, "index.yaml", &self.repository_access(repository)?)?)?)
    }

    fn list_checkout(&self, checkout: &Path) -> Result<Vec<wit::Summary>, TemplateError> {
        let mut charts = Vec::new();
        for name in charts_in(checkout)? {
            let Some(version) = self.newest(&versions_in(&checkout.join(&name))?)? else { continue };
            let folder = checkout.join(&name).join("versions").join(&version);
            let (summary, _) =
                self.component.describe(&disk::read(&self.component, &folder, &AllowedPaths::Open)?.0)?;
            // The folders' names are what `catalog/NAME --version` takes.
            charts.push(wit::Summary { name, version, ..summary });
        }
        Ok(charts)
    }

    fn list_registry(&self, address: &str, names: &[String]) -> Result<Vec<wit::Summary>, TemplateError> {
        let found =
            chart_metadata(address, names, &self.registry_access(), |versions| self.newest(versions).ok().flatten())?;
        let (mut charts, mut refusal) = (Vec::new(), None);
        for (name, metadata) in names.iter().zip(found) {
            match metadata {
                Ok(Some(metadata)) => {
                    let [version, app_version, description] = ["version", "appVersion", "description"]
                        .map(|key| metadata[key].as_str().unwrap_or_default().to_owned());
                    charts.push(wit::Summary { name: name.clone(), version, app_version, description });
                }
                Ok(None) | Err(RegistryError::NotFound(_)) => {}
                // Some registries answer so for a chart that they do not have.
                Err(error @ RegistryError::Unauthorized { .. }) => refusal = Some(error),
                Err(error) => return Err(error.into()),
            }
        }
        match refusal {
            Some(refusal) if charts.is_empty() => Err(refusal.into()),
            _ => Ok(charts),
        }
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    KNOWN_NAMES.lines()
}

/// The names, and whether the registry gave them.
fn names_in_registry(address: &str, access: &Access) -> (Vec<String>, bool) {
    let listed = if address == CATALOG { Vec::new() } else { chart_names(address, access).unwrap_or_default() };
    if listed.is_empty() { (known_names().map(str::to_owned).collect(), false) } else { (listed, true) }
}

fn charts_in(checkout: &Path) -> Result<Vec<String>, TemplateError> {
    let mut names = disk::names_in(checkout)?;
    names.retain(|name| is_name(name) && checkout.join(name).join("versions").is_dir());
    Ok(names)
}

fn versions_in(chart: &Path) -> Result<Vec<String>, TemplateError> {
    let folder = chart.join("versions");
    if folder.is_dir() { disk::names_in(&folder) } else { Ok(Vec::new()) }
}

fn most_similar(wanted: &str, names: &[String]) -> Option<String> {
    let lower = wanted.to_lowercase();
    let scored = names.iter().filter(|name| *name != wanted).map(|name| (strsim::jaro_winkler(&lower, name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= SIMILAR).then(|| name.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vendors_catalog_has_names_to_suggest() {
        let (names, is_complete) = names_in_registry(CATALOG, &Access::default());
        assert!(!is_complete && names.is_sorted() && names.iter().all(|name| is_name(name)));
        for (typed, meant) in [("postgresql", Some("postgres")), ("Mongo", Some("mongodb")), ("zzz", None)] {
            assert_eq!(most_similar(typed, &names).as_deref(), meant);
        }
    }
}
