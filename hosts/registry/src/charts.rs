//! Helm charts in registries.

use futures_util::{StreamExt, stream};
use serde_json::Value;

use crate::connection::Connection;
use crate::content::layers;
use crate::reference::Reference;
use crate::{Access, RegistryError, connected, pull_layer};

const LAYER_TYPE: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const CHARTS_AT_ONCE: usize = 16;

/// A chart's `.tgz`. `version` is empty if the reference has a tag or a digest.
pub fn pull_chart(reference: &str, version: &str, access: &Access) -> Result<Vec<u8>, RegistryError> {
    let tag = if version.is_empty() { String::new() } else { format!(":{version}") };
    Ok(pull_layer(&with_tag_of_version(&format!("{reference}{tag}")), access, "chart", LAYER_TYPE)?.0)
}

/// Every tag of a chart, as a version.
pub fn chart_versions(reference: &str, access: &Access) -> Result<Vec<String>, RegistryError> {
    let reference = Reference::parse(reference)?;
    connected(&reference, access, async |registry| versions(registry, &reference).await)
}

/// The names of the repositories directly below `address`. Many registries refuse to tell.
pub fn chart_names(address: &str, access: &Access) -> Result<Vec<String>, RegistryError> {
    let any = any_below(address)?;
    let prefix = any.repository.strip_suffix('x').unwrap_or_default();
    let repositories = connected(&any, access, async |registry| registry.repositories(&any).await)?;
    let names = repositories.iter().filter_map(|repository| repository.strip_prefix(prefix));
    Ok(names.filter(|name| !name.contains('/')).map(str::to_owned).collect())
}

/// For each of `names` below `address`, the `Chart.yaml` of the version that `choose` takes, without its archive.
/// It is `None` if no version is chosen, or if that is no chart.
pub fn chart_metadata(
    address: &str,
    names: &[String],
    access: &Access,
    choose: impl Fn(&[String]) -> Option<String> + Sync,
) -> Result<Vec<Result<Option<Value>, RegistryError>>, RegistryError> {
    connected(&any_below(address)?, access, async |registry| {
        let look_up = async |name: &String| {
            let chart = Reference::parse(&format!("{address}/{name}"))?;
            let Some(version) = choose(&versions(registry, &chart).await?) else { return Ok(None) };
            metadata(registry, &Reference::parse(&with_tag_of_version(&format!("{chart}:{version}")))?).await
        };
        Ok(stream::iter(names).map(look_up).buffered(CHARTS_AT_ONCE).collect().await)
    })
}

/// An address may be only a host, which is no reference.
fn any_below(address: &str) -> Result<Reference, RegistryError> {
    Reference::parse(&format!("{address}/x"))
}

/// A tag cannot hold `+`, so Helm writes `_`.
fn with_tag_of_version(reference: &str) -> String {
    reference.replace('+', "_")
}

async fn versions(registry: &Connection, chart: &Reference) -> Result<Vec<String>, RegistryError> {
    Ok(registry.tags(chart).await?.iter().map(|tag| tag.replace('_', "+")).collect())
}

/// Helm stores `Chart.yaml` as the artifact's configuration.
async fn metadata(registry: &Connection, chart: &Reference) -> Result<Option<Value>, RegistryError> {
    let manifest: Value = serde_json::from_slice(&registry.manifest(chart).await?.0).unwrap_or_default();
    if layers(&manifest, LAYER_TYPE).is_empty() {
        return Ok(None);
    }
    Ok(serde_json::from_slice(&registry.blob(chart, &manifest["config"]).await?).ok())
}
