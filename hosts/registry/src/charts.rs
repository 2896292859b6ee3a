//! Helm charts in registries.

use futures_util::{StreamExt, stream};
use oci_client::Reference;
use oci_client::errors::OciDistributionError;
use oci_client::manifest::OciManifest;
use serde_json::Value;

use crate::connection::{Connection, parse};
use crate::{RegistryError, pull_layer};

const LAYER_TYPE: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const PAGE_SIZE: usize = 1000;
const CHARTS_AT_ONCE: usize = 16;

/// A chart's `.tgz`. `version` is empty if the reference has a tag or a digest.
pub fn pull_chart(reference: &str, version: &str) -> Result<Vec<u8>, RegistryError> {
    let tag = if version.is_empty() { String::new() } else { format!(":{}", tag_of(version)) };
    Ok(pull_layer(&format!("{reference}{tag}"), "chart", LAYER_TYPE)?.0)
}

/// Every tag of a chart, as a version.
pub fn chart_versions(reference: &str) -> Result<Vec<String>, RegistryError> {
    Connection::open(reference)?.run(versions)
}

/// The names of the repositories directly below `address`. Many registries refuse to tell.
pub fn chart_names(address: &str) -> Result<Vec<String>, RegistryError> {
    let (registry, prefix) = open_below(address)?;
    let repositories = registry.run(async |registry| {
        let Connection { client, reference, auth, .. } = registry;
        // Registries refuse a page that is larger than their own limit, so none is asked for.
        let page = async |after: Option<&str>| Ok(client.catalog(reference, auth, None, after).await?.repositories);
        all_pages(page).await.map_err(registry.blame())
    })?;
    let names = repositories.iter().filter_map(|repository| repository.strip_prefix(&prefix));
    Ok(names.filter(|name| !name.contains('/')).map(str::to_owned).collect())
}

/// For each of `names` below `address`, the `Chart.yaml` of the version that `choose` takes, without its archive.
/// It is `None` if no version is chosen, or if that is no chart.
pub fn chart_metadata(
    address: &str,
    names: &[String],
    choose: impl Fn(&[String]) -> Option<String> + Sync,
) -> Result<Vec<Result<Option<Value>, RegistryError>>, RegistryError> {
    let (registry, _) = open_below(address)?;
    registry.run(async |registry| {
        let look_up = async |name: &String| {
            let chart = registry.at(parse(&format!("{address}/{name}"))?);
            let Some(version) = choose(&versions(&chart).await?) else { return Ok(None) };
            let (host, repository) = (chart.reference.registry().to_owned(), chart.reference.repository().to_owned());
            metadata(&chart.at(Reference::with_tag(host, repository, tag_of(&version)))).await
        };
        Ok(stream::iter(names).map(look_up).buffered(CHARTS_AT_ONCE).collect().await)
    })
}

/// A connection to the registry of `address`, and what the repositories below that start with.
fn open_below(address: &str) -> Result<(Connection, String), RegistryError> {
    // An address may be only a host, which is no reference.
    let registry = Connection::open(&format!("{address}/x"))?;
    let prefix = registry.reference.repository().strip_suffix('x').unwrap_or_default().to_owned();
    Ok((registry, prefix))
}

/// A tag cannot hold `+`, so Helm writes `_`.
fn tag_of(version: &str) -> String {
    version.replace('+', "_")
}

async fn versions(registry: &Connection) -> Result<Vec<String>, RegistryError> {
    let Connection { client, reference, auth, .. } = registry;
    let page = async |after: Option<&str>| Ok(client.list_tags(reference, auth, Some(PAGE_SIZE), after).await?.tags);
    let tags = all_pages(page).await.map_err(registry.blame())?;
    Ok(tags.iter().map(|tag| tag.replace('_', "+")).collect())
}

/// Helm stores `Chart.yaml` as the artifact's configuration.
async fn metadata(registry: &Connection) -> Result<Option<Value>, RegistryError> {
    let Connection { client, reference, auth, .. } = registry;
    let (manifest, _) = client.pull_manifest(reference, auth).await.map_err(registry.blame())?;
    let OciManifest::Image(manifest) = manifest else { return Ok(None) };
    if !manifest.layers.iter().any(|layer| layer.media_type == LAYER_TYPE) {
        return Ok(None);
    }
    Ok(serde_json::from_slice(&registry.blob(&manifest.config).await?).ok())
}

/// `page` gives the items after one.
async fn all_pages(
    page: impl AsyncFn(Option<&str>) -> Result<Vec<String>, OciDistributionError>,
) -> Result<Vec<String>, OciDistributionError> {
    let mut items: Vec<String> = Vec::new();
    loop {
        let more = match page(items.last().map(String::as_str)).await {
            // Some registries write an empty page as null.
            Err(OciDistributionError::JsonError(_)) if !items.is_empty() => return Ok(items),
            more => more?,
        };
        // A registry may give fewer than were asked for, or start again from the first.
        if more.last().is_none_or(|last| items.contains(last)) {
            return Ok(items);
        }
        items.extend(more);
    }
}
