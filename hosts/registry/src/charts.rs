//! Helm charts in registries.

use oci_client::errors::OciDistributionError;

use crate::connection::Connection;
use crate::{RegistryError, pull_layer};

const LAYER_TYPE: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const TAGS_PER_PAGE: usize = 1000;

/// A chart's `.tgz`. `version` is empty if the reference has a tag or a digest.
pub fn pull_chart(reference: &str, version: &str) -> Result<Vec<u8>, RegistryError> {
    // A tag cannot hold `+`, so Helm writes `_`.
    let tag = if version.is_empty() { String::new() } else { format!(":{}", version.replace('+', "_")) };
    Ok(pull_layer(&format!("{reference}{tag}"), "chart", LAYER_TYPE)?.0)
}

/// Every tag of a chart, as a version.
pub fn chart_versions(reference: &str) -> Result<Vec<String>, RegistryError> {
    Connection::open(reference)?.run(async |registry| {
        let mut tags: Vec<String> = Vec::new();
        loop {
            let after = tags.last().map(String::as_str);
            let page = registry.client.list_tags(&registry.reference, &registry.auth, Some(TAGS_PER_PAGE), after).await;
            let page = match page {
                // Some registries write an empty page as null.
                Err(OciDistributionError::JsonError(_)) if !tags.is_empty() => break,
                page => page.map_err(registry.blame())?.tags,
            };
            // A registry may give fewer than were asked for, or start again from the first.
            if page.last().is_none_or(|last| tags.contains(last)) {
                break;
            }
            tags.extend(page);
        }
        Ok(tags.iter().map(|tag| tag.replace('_', "+")).collect())
    })
}
